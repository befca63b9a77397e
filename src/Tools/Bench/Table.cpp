// Formats the results of `bench` as a table. Empty columns are omitted.

#include "Tools/Bench/Measurement.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpurunner;
using llvm::formatv;

namespace {
using Defines = std::map<std::string, std::string>;

/// The cells by their headings.
using Row = std::vector<std::pair<const char *, std::string>>;

/// All the kernels with one value for each parameter.
struct Combination {
  double seconds = 0;
  std::vector<const Measurement *> kernels;
};
} // namespace

static std::string formatTime(double seconds) {
  if (seconds >= 1)
    return formatv("{0:F3} s", seconds);
  return seconds >= 1e-3 ? formatv("{0:F3} ms", seconds * 1e3).str()
                         : formatv("{0:F2} us", seconds * 1e6).str();
}

static std::string formatSize(std::vector<int64_t> size) {
  while (size.size() > 1 && size.back() == 1)
    size.pop_back();
  return formatv("{0:$[x]}", llvm::make_range(size.begin(), size.end()));
}

static std::string formatRate(std::optional<double> rate,
                              std::optional<double> peak,
                              const std::string &which = "") {
  if (!rate)
    return "";
  return formatv("{0:F1}", *rate / 1e9).str() +
         (peak ? formatv(" ({0:P0} of {1}peak)", *rate / *peak, which).str()
               : "");
}

static std::string formatDefines(const Defines &defines,
                                 const std::set<std::string> &swept) {
  std::vector<std::string> parts;
  for (const auto &[name, value] : defines)
    if (swept.contains(name))
      parts.push_back(concat(name, "=", value));
  return llvm::join(parts, " ");
}

static Row describe(const Measurement &one) {
  auto number = [](std::optional<int64_t> value, const char *unit) {
    return value ? concat(*value, unit) : "";
  };
  std::optional<double> occupancy = one.resources.occupancy,
                        old = one.baselineSeconds;
  return {
      {"kernel", one.kernel},
      {"grid", formatSize(one.grid)},
      {"block", formatSize(one.block)},
      {"launches", one.launches > 1 ? concat(one.launches) : ""},
      {"median", formatTime(one.medianSeconds)},
      {"min", formatTime(one.minSeconds)},
      {"spread",
       one.samples == 1 ? "one sample" : formatv("{0:P1}", one.spread).str()},
      {"vs baseline", old ? formatv("{0:F2}x ({1})", one.medianSeconds / *old,
                                    formatTime(*old))
                                .str()
                          : ""},
      {"registers", number(one.resources.registers, "")},
      {"spills", number(one.resources.localBytes, " B")},
      {"workgroup", number(one.workgroupBytes, " B")},
      {"occupancy", occupancy ? formatv("{0:P0}", *occupancy).str() : ""},
      {"GB/s", formatRate(one.bytesPerSecond, one.peakBytesPerSecond)},
      {"GFLOP/s", formatRate(one.flops, one.peakFlops, one.arithmetic + " ")}};
}

static std::string layOut(const std::vector<Row> &rows) {
  std::vector<std::string> lines(rows.size() + 1);
  for (size_t column = 0; !rows.empty() && column < rows[0].size(); ++column) {
    size_t width = 0;
    for (const Row &row : rows)
      width = std::max(width, row[column].second.size());
    if (!width)
      continue;
    llvm::StringRef heading = rows[0][column].first;
    width = std::max(width, heading.size()) + 2;
    for (auto [i, line] : llvm::enumerate(lines)) {
      std::string cell = i ? rows[i - 1][column].second : heading.str();
      line += cell + std::string(width - cell.size(), ' ');
    }
  }
  std::string text;
  for (llvm::StringRef line : llvm::drop_begin(lines, rows.empty()))
    text += line.rtrim().str() + "\n";
  return text;
}

/// Points to `analyze` if the kernel reaches under 40% of each known
/// peak.
static std::string adviseOn(const Measurement &one) {
  double share = 0;
  for (auto [rate, peak] :
       {std::pair{one.bytesPerSecond, one.peakBytesPerSecond},
        {one.flops, one.peakFlops}})
    if (rate && peak)
      share = std::max(share, *rate / *peak);
  if (share == 0 || share >= 0.4)
    return "";
  return formatv("{0} reaches {1:P0} of its roof; `mlir-gpu-runner analyze` "
                 "may show why\n",
                 one.kernel, share);
}

std::string gpurunner::toTable(const BenchResult &result) {
  std::set<std::string> swept;
  llvm::MapVector<Defines, Combination, std::map<Defines, unsigned>>
      combinations;
  for (const Measurement &one : result.measurements) {
    for (const auto &[name, value] : one.defines)
      if (result.measurements.front().defines.at(name) != value)
        swept.insert(name);
    if (one.status != Measurement::ok)
      continue;
    Combination &combination = combinations[one.defines];
    combination.seconds += one.medianSeconds * double(one.launches);
    combination.kernels.push_back(&one);
  }
  auto ranking = combinations.takeVector();
  llvm::sort(ranking, [](auto &a, auto &b) {
    return a.second.seconds < b.second.seconds;
  });

  std::vector<Row> rows;
  for (auto [rank, entry] : llvm::enumerate(ranking)) {
    const auto &[defines, combination] = entry;
    for (const Measurement *one : combination.kernels) {
      constexpr double longestBar = 20;
      bool leads = !swept.empty() && one == combination.kernels.front();
      double share =
          combination.seconds / std::max(ranking.back().second.seconds, 1e-12);
      Row &row = rows.emplace_back(Row{
          {"rank", leads ? concat(rank + 1) : ""},
          {"parameters", leads ? formatDefines(defines, swept) : ""},
          {"time", leads ? std::string(std::max<size_t>(
                                           std::lround(share * longestBar), 1),
                                       '#')
                         : ""}});
      llvm::append_range(row, describe(*one));
    }
  }

  std::string text = rows.empty()
                         ? ""
                         : concat(result.device, " (", result.deviceName, "), ",
                                  result.isHot ? "with a warm cache"
                                               : "with its cache flushed",
                                  "\n", layOut(rows));
  if (!ranking.empty())
    for (const Measurement *one : ranking.front().second.kernels)
      text += adviseOn(*one);
  for (auto [status, heading] :
       {std::pair{Measurement::doesNotFit, "Do not fit the device"},
        {Measurement::mismatch, "Wrong results"},
        {Measurement::failed, "Failed"}}) {
    std::string list;
    for (const Measurement &one : result.measurements)
      if (one.status == status)
        list += concat("  ", formatDefines(one.defines, swept), ": ",
                       one.reason, "\n");
    text += list.empty() ? "" : concat("\n", heading, ":\n", list);
  }
  return text;
}
