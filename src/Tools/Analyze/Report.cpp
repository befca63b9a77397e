// Writes a report as text and as JSON.

#include "Tools/Analyze/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using llvm::formatv;
namespace json = llvm::json;

/// The text shows so many lines, and none with less of its kernel's cycles.
static constexpr size_t maxShownLines = 5;
static constexpr double minShownShare = 0.01;

std::vector<std::pair<const KernelReport *, const LineReport *>>
analysis::rankLines(const Report &report) {
  std::vector<std::pair<const KernelReport *, const LineReport *>> ranking;
  for (const KernelReport &kernel : report.kernels)
    for (const LineReport &line : kernel.lines)
      if (line.cost > 0)
        ranking.emplace_back(&kernel, &line);
  llvm::sort(ranking, [](const auto &one, const auto &other) {
    auto getKey = [](const LineReport *line) {
      return std::tuple(-line->cost, getLine(line->site), line->kind);
    };
    return getKey(one.second) < getKey(other.second);
  });
  return ranking;
}

static uint32_t getColumn(const Site &site) {
  return site.line ? site.column : site.originColumn;
}

std::string analysis::formatAmount(double amount, const char *unit) {
  constexpr const char *prefixes[] = {"p", "n", "u", "m", "",
                                      "k", "M", "G", "T", "P"};
  size_t index = 4;
  for (; amount >= 999.5 && index + 1 < std::size(prefixes); ++index)
    amount /= 1000;
  for (; amount > 0 && amount < 0.9995 && index > 0; --index)
    amount *= 1000;
  return formatv("{0} {1}{2}", llvm::format("%.3g", amount), prefixes[index],
                 unit);
}

static bool isSampled(const KernelReport &kernel) {
  return kernel.countedBlocks < kernel.blocks;
}

static std::string formatSize(const Dim3 &size) {
  int rank = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
  return formatv("{0:$[x]}",
                 llvm::make_range(size.begin(), size.begin() + rank));
}

std::string analysis::describeCounts(const LineReport &line) {
  if (line.kind == Kind::Divergence)
    return formatv("{0} of {1} lane slots are idle ({2:P0})",
                   line.actual - line.ideal, line.actual,
                   1 - double(line.ideal) / double(line.actual));
  std::string text = concat(line.actual, " ", getNames(line.kind).unit);
  if (line.actual == line.ideal)
    return text;
  return formatv(
      "{0} where {1} would do ({2}x)", text, line.ideal,
      llvm::format("%.3g", double(line.actual) / double(line.ideal)));
}

std::vector<std::string> analysis::describeKernel(const KernelReport &kernel) {
  std::vector<std::string> sentences;
  if (isSampled(kernel))
    sentences.push_back(concat("Sampled ", kernel.countedBlocks, " of its ",
                               kernel.blocks,
                               " blocks, and scaled the counts up."));
  else if (!kernel.hasIndependentBlocks && kernel.blocks > 1)
    sentences.emplace_back(
        "Its blocks may depend on each other, so all were counted.");
  if (!kernel.unreachedLines.empty())
    sentences.push_back(formatv("No block of the sample made the accesses at "
                                "line {0}; --all-blocks counts all.",
                                llvm::make_range(kernel.unreachedLines.begin(),
                                                 kernel.unreachedLines.end())));
  sentences.push_back(concat(
      "Moves ", formatAmount(double(kernel.memoryBytes), "B"),
      " through memory, requests ",
      formatAmount(double(kernel.requestedBytes), "B"), ", and computes ",
      formatAmount(double(kernel.operations), "FLOP"), "."));
  llvm::SmallVector<std::string> others;
  for (const Roof &roof : kernel.roofs)
    others.push_back(concat(roof.name, " ", formatAmount(roof.seconds, "s")));
  if (kernel.chip.name.empty())
    sentences.emplace_back("For its roofs, name a product with --target.");
  else if (!others.empty())
    sentences.push_back(
        concat("Bound by ", kernel.roofs.front().name, " to at least ",
               formatAmount(kernel.roofs.front().seconds, "s"),
               others.size() > 1 ? "; then " : "",
               llvm::join(llvm::drop_begin(others), ", "), "."));
  if (kernel.resources)
    llvm::append_range(sentences, kernel.resources->describe());
  return sentences;
}

std::string analysis::describeLaunch(const KernelReport &kernel) {
  std::string text = kernel.arch;
  if (!kernel.chip.name.empty())
    text += concat(" (", kernel.chip.name, ")");
  text += ": ";
  if (kernel.launches > 1)
    text += concat(kernel.launches, " launches, the largest with ");
  return concat(text, "grid ", formatSize(kernel.shape.grid), ", block ",
                formatSize(kernel.shape.block));
}

static void printKernel(llvm::raw_ostream &out, const KernelReport &kernel,
                        bool sharesName) {
  out << "kernel " << kernel.name;
  if (sharesName)
    out << " at line " << getLine(kernel.site);
  out << ", for " << describeLaunch(kernel) << "\n";
  for (const std::string &sentence : describeKernel(kernel))
    out << "  " << sentence << "\n";
  out << "\n";
}

static void printLine(llvm::raw_ostream &out, const KernelReport &kernel,
                      const LineReport &line, const Source &source) {
  const Site &site = line.site;
  out << (site.line || site.originFile.empty() ? source.getName()
                                               : site.originFile)
      << ":" << getLine(site) << ":" << getColumn(site) << ": "
      << getNames(line.kind).fault << ": " << describeCounts(line)
      << formatv(", about {0:P0} of the cost of {1}\n",
                 line.cost / kernel.cycles, kernel.name);
  if (llvm::StringRef text = source.getLine(line.site.line).trim();
      !text.empty())
    out << "    " << text << "\n";
  for (const std::string &sentence : {line.pattern, line.remedy})
    if (!sentence.empty())
      out << "  " << sentence << "\n";
  out << "\n";
}

std::string analysis::toText(const Report &report, const Source &source) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const KernelReport &kernel : report.kernels)
    printKernel(out, kernel,
                std::ranges::count(report.kernels, kernel.name,
                                   &KernelReport::name) > 1);
  auto ranking = rankLines(report);
  size_t numShown = 0;
  for (auto [kernel, line] : ranking) {
    if (numShown < maxShownLines &&
        line->cost >= minShownShare * kernel->cycles) {
      printLine(out, *kernel, *line, source);
      ++numShown;
    }
  }
  if (size_t rest = ranking.size() - numShown)
    out << rest << (rest > 1 ? " lesser findings are" : " lesser finding is")
        << " in --json and --html.\n";
  else if (ranking.empty())
    out << "Every line is at its ideal"
        << (llvm::any_of(report.kernels, isSampled) ? " in the sample.\n"
                                                    : ".\n");
  for (const std::string &note : report.notes)
    out << note << "\n";
  return llvm::StringRef(text).rtrim().str() + "\n";
}

static json::Object toJson(const KernelReport &kernel, const LineReport &line) {
  json::Object object{{"kernel", json::fixUTF8(kernel.name)},
                      {"module", json::fixUTF8(kernel.module)},
                      {"line", getLine(line.site)},
                      {"column", getColumn(line.site)},
                      {"kind", getNames(line.kind).key},
                      {"requests", line.requests},
                      {"actual", line.actual},
                      {"ideal", line.ideal},
                      {"cost", line.cost}};
  if (!line.site.line && line.site.isKnown())
    object["file"] = json::fixUTF8(line.site.originFile);
  if (line.splits)
    object["splits"] = line.splits;
  if (!line.pattern.empty())
    object["pattern"] = line.pattern;
  if (!line.remedy.empty())
    object["remedy"] = line.remedy;
  return object;
}

static json::Object toJson(const KernelReport &kernel) {
  json::Array roofs;
  for (const Roof &roof : kernel.roofs)
    roofs.push_back(
        json::Object{{"name", roof.name}, {"seconds", roof.seconds}});
  const char *compared = kernel.core.comparedWith;
  return json::Object{
      {"kernel", json::fixUTF8(kernel.name)},
      {"module", json::fixUTF8(kernel.module)},
      {"line", getLine(kernel.site)},
      {"arch", json::fixUTF8(kernel.arch)},
      {"chip", json::fixUTF8(kernel.chip.name)},
      {"compared_with", compared ? json::Value(compared) : nullptr},
      {"grid", json::Array(kernel.shape.grid)},
      {"block", json::Array(kernel.shape.block)},
      {"launches", kernel.launches},
      {"blocks", kernel.blocks},
      {"counted_blocks", kernel.countedBlocks},
      {"sampled", isSampled(kernel)},
      {"memory_bytes", kernel.memoryBytes},
      {"requested_bytes", kernel.requestedBytes},
      {"operations", kernel.operations},
      {"cost", kernel.cycles},
      {"roofs", std::move(roofs)},
      {"resources",
       kernel.resources ? json::Value(kernel.resources->toJson()) : nullptr}};
}

json::Object analysis::toJson(const Report &report) {
  json::Array kernels, results;
  for (auto [kernel, line] : rankLines(report))
    results.push_back(::toJson(*kernel, *line));
  for (const KernelReport &kernel : report.kernels) {
    kernels.push_back(::toJson(kernel));
    for (const LineReport &line : kernel.lines)
      if (line.cost <= 0)
        results.push_back(::toJson(kernel, line));
  }
  return json::Object{{"schema", 1},
                      {"kernels", std::move(kernels)},
                      {"results", std::move(results)},
                      {"notes", json::Array(report.notes)}};
}
