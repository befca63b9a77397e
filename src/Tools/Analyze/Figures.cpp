// Draws the page's figures as inline SVG. Page.css has their colours.

#include "Tools/Analyze/Html.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace gpurunner;
using namespace gpurunner::analysis;
using llvm::formatv;
using llvm::StringRef;

namespace {
/// A figure, which ends with its caption when this is destroyed.
class Figure {
public:
  static constexpr double width = 400;

  /// `caption` and all labels are HTML.
  Figure(llvm::raw_ostream &out, double height, std::string caption)
      : out(out), caption(std::move(caption)) {
    out << formatv(R"(<figure><svg role="img" viewBox="0 0 {0:F0} {1:F0}">)",
                   width, height);
  }
  ~Figure() {
    out << "</svg><figcaption>" << caption << "</figcaption></figure>\n";
  }

  void box(StringRef style, double x, double y, double across, double down) {
    out << formatv(
        R"(<rect class="{0}" x="{1}" y="{2}" width="{3}" height="{4}"/>)",
        style, x, y, across, down);
  }
  void line(StringRef style, double x1, double y1, double x2, double y2) {
    out << formatv(R"(<path class="{0}" d="M{1} {2}L{3} {4}"/>)", style, x1, y1,
                   x2, y2);
  }
  void dot(double x, double y) {
    out << formatv(R"(<circle class="bad" cx="{0}" cy="{1}" r="5"/>)", x, y);
  }
  void label(StringRef anchor, double x, double y, StringRef text) {
    out << formatv(R"(<text text-anchor="{0}" x="{1}" y="{2}">{3}</text>)",
                   anchor, x, y, text);
  }

private:
  llvm::raw_ostream &out;
  std::string caption;
};
} // namespace

/// The words of workgroup memory that `lane` accesses.
static auto getWords(const LineReport &line, int64_t lane) {
  int64_t offset = line.laneOffsets[lane];
  if (offset < 0)
    return llvm::seq<int64_t>(0);
  return llvm::seq(offset / CoreModel::bankBytes,
                   (offset + line.bytesPerLane - 1) / CoreModel::bankBytes + 1);
}

static void drawBanks(llvm::raw_ostream &out, const CoreModel &core,
                      const LineReport &line) {
  constexpr double left = 52, top = 20;
  double across = (Figure::width - left) / double(core.banks);
  double down = core.lanes > 32 ? 4 : 7, height = down * double(core.lanes);
  Figure figure(out, top + height + 2,
                "Lanes against banks, in the line's worst access. Red lanes "
                "have to wait for each other at a bank, and blue ones do not.");
  figure.box("plot", left, top, Figure::width - left, height);
  for (int64_t bank = 0; bank < core.banks; bank += core.banks / 8) {
    double x = left + double(bank) * across;
    figure.line("grid", x, top, x, top + height);
    figure.label("middle", x + across / 2, top - 6,
                 concat(bank ? "" : "bank ", bank));
  }
  for (int64_t lane = 0; lane < core.lanes; lane += 8) {
    double y = top + double(lane) * down;
    figure.line("grid", left, y, Figure::width, y);
    figure.label("end", left - 6, y + 8, concat(lane ? "" : "lane ", lane));
  }

  for (uint64_t phase : core.getPhases(line.bytesPerLane, line.isLoad)) {
    std::map<int64_t, std::set<int64_t>> usesOfBank;
    for (int64_t lane : llvm::seq(core.lanes))
      for (int64_t word : getWords(line, lane))
        if (phase >> lane & 1)
          usesOfBank[word % core.banks].insert(line.takesTurns ? lane : word);
    for (int64_t lane : llvm::seq(core.lanes))
      for (int64_t word : getWords(line, lane))
        if (int64_t bank = word % core.banks; phase >> lane & 1)
          figure.box(usesOfBank[bank].size() > 1 ? "bad cell" : "good cell",
                     left + double(bank) * across, top + double(lane) * down,
                     across, down);
  }
}

static void drawSectors(llvm::raw_ostream &out, const CoreModel &core,
                        const LineReport &line) {
  constexpr size_t perRow = 8;
  constexpr double pitch = Figure::width / perRow, across = pitch - 5,
                   down = 16;
  // For each sector, the bytes at which lanes start.
  std::map<int64_t, std::set<int64_t>> sectors;
  for (int64_t offset : line.laneOffsets)
    if (offset >= 0)
      sectors[offset / core.sectorBytes].insert(offset % core.sectorBytes);

  Figure figure(out,
                double(llvm::divideCeil(sectors.size(), perRow)) * (down + 5),
                concat("The ", sectors.size(), " sectors of ", core.sectorBytes,
                       " bytes that the line's worst access moves. Lanes use "
                       "only the blue bytes."));
  double scale = across / double(core.sectorBytes);
  for (auto [index, sector] : llvm::enumerate(sectors)) {
    auto [row, column] = std::div(int(index), int(perRow));
    double x = column * pitch, y = row * (down + 5);
    figure.box("waste", x, y, across, down);
    for (int64_t start : sector.second)
      figure.box("good cell", x + double(start) * scale, y,
                 double(std::min(line.bytesPerLane, core.sectorBytes - start)) *
                     scale,
                 down);
  }
}

void analysis::drawAccess(llvm::raw_ostream &out, const CoreModel &core,
                          const LineReport &line) {
  if (line.laneOffsets.empty())
    return;
  if (line.kind == Kind::Workgroup)
    drawBanks(out, core, line);
  else if (line.kind == Kind::Global)
    drawSectors(out, core, line);
}

void analysis::drawRoofline(llvm::raw_ostream &out,
                            const KernelReport &kernel) {
  const Chip &chip = kernel.chip;
  auto rate = chip.peakRates.find(kernel.arithmetic);
  if (rate == chip.peakRates.end())
    rate = chip.peakRates.find("f32");
  if (rate == chip.peakRates.end() || rate->second <= 0 ||
      chip.bytesPerSecond <= 0 || kernel.roofs.empty())
    return;

  // Both axes count in powers of ten. The slope spans the plot's height.
  constexpr double left = 82, right = Figure::width - 20, top = 8, bottom = 208;
  constexpr int least = -2, most = 4;
  double peak = std::log10(rate->second),
         bandwidth = std::log10(chip.bytesPerSecond);
  int lowest = int(std::floor(std::min(bandwidth + least, peak))),
      highest = int(std::ceil(peak + 0.4));
  auto toX = [&](double intensity) {
    return std::lerp(
        left, right,
        std::clamp((intensity - least) / (most - least), 0.0, 1.0));
  };
  auto toY = [&](double speed) {
    return std::lerp(
        bottom, top,
        std::clamp((speed - lowest) / (highest - lowest), 0.0, 1.0));
  };

  Figure figure(
      out, bottom + 36,
      concat("The roofline of the ", escapeHtml(chip.name), ". ",
             kernel.operations
                 ? concat("The dot is the most that ",
                          kernel.roofs.front().name, " will allow this kernel.")
                 : "This kernel has no arithmetic on floats, so its dot is in "
                   "the corner."));
  figure.box("plot", left, top, right - left, bottom - top);
  for (int power = least; power <= most; ++power) {
    figure.line("grid", toX(power), top, toX(power), bottom);
    figure.label("middle", toX(power), bottom + 15,
                 concat(std::pow(10, power)));
  }
  for (int power = lowest; power <= highest; ++power) {
    figure.line("grid", left, toY(power), right, toY(power));
    figure.label("end", left - 7, toY(power) + 4,
                 formatAmount(std::pow(10, power), "FLOP/s"));
  }
  figure.label("middle", (left + right) / 2, bottom + 32,
               "operations for each byte of memory");

  double ridge = toX(peak - bandwidth);
  figure.line("roof", left, toY(std::min(bandwidth + least, peak)), ridge,
              toY(peak));
  figure.line("roof", ridge, toY(peak), right, toY(peak));
  figure.label("end", right - 4, toY(peak) - 8,
               concat(escapeHtml(rate->first), ": ",
                      formatAmount(double(rate->second), "FLOP/s")));
  figure.label("end", toX(0) - 8, toY(bandwidth) - 4,
               formatAmount(double(chip.bytesPerSecond), "B/s"));

  // The logarithm of no work is clamped like any other that is off the plot.
  double work = std::log10(kernel.operations);
  figure.dot(toX(work - std::log10(std::max<int64_t>(kernel.memoryBytes, 1))),
             toY(work - std::log10(kernel.roofs.front().seconds)));
}
