// What `analyze` has found, as plain data, and its forms as text and JSON.

#ifndef GPURUNNER_TOOLS_ANALYZE_REPORT_H
#define GPURUNNER_TOOLS_ANALYZE_REPORT_H

#include "Support/Source.h"
#include "Target/CoreModel.h"
#include "Tools/Analyze/Resources.h"

#include "llvm/Support/JSON.h"

namespace gpurunner::analysis {

enum class Kind : uint8_t {
  /// Wavefronts of workgroup memory.
  Workgroup,
  /// Sectors of global memory.
  Global,
  /// Lane slots issued, against lanes active.
  Divergence,
  /// Serialised steps.
  Atomic,
};

struct KindNames {
  /// As in JSON and `--max`.
  const char *key;
  /// What is counted, and what an excess of it is called.
  const char *unit, *fault;
};
inline constexpr KindNames kindNames[] = {
    {"workgroup", "wavefronts", "bank conflict"},
    {"global", "sectors", "uncoalesced access"},
    {"divergence", "lane slots", "divergent branch"},
    {"atomic", "steps", "contended atomic"}};

inline const KindNames &getNames(Kind kind) { return kindNames[size_t(kind)]; }

/// Bytecode has no lines of its own, and so goes by its ops' locations.
inline uint32_t getLine(const Site &site) {
  return site.line ? site.line : site.originLine;
}

/// The counts of one kind for one line of the source.
struct LineReport {
  Site site;
  Kind kind{};
  /// A request is one instruction of one subgroup.
  int64_t requests = 0, actual = 0, ideal = 0;
  /// What the excess is estimated to take, in cycles of one core.
  double cost = 0;
  /// Sentences. Each may be empty.
  std::string pattern, remedy;

  /// The line's worst access: for each lane the offset of its first byte, or -1
  /// if it is idle. Offsets keep their bank and their place in a sector.
  std::vector<int64_t> laneOffsets;
  int64_t bytesPerLane = 0;
  /// Lanes that have one address share an access, unless they take turns.
  bool isLoad = false, takesTurns = false;

  /// For a branch, how often it split a subgroup. The line then counts the code
  /// that ran with lanes idle because of it, which that code's own lines count
  /// again, at no `cost`.
  int64_t splits = 0;
};

/// The least time that one unit of the GPU needs for a kernel's work.
struct Roof {
  const char *name;
  double seconds;
};

/// All launches of a kernel. Counts are their sums.
struct KernelReport {
  std::string name, module;
  Site site;
  /// Those of the launch with the most threads.
  LaunchShape shape;
  /// Whether that launch took the kernel's fast version.
  bool isFast = false;
  /// If not all blocks were counted, the counts are scaled up.
  int64_t launches = 0, blocks = 0, countedBlocks = 0;

  bool hasIndependentBlocks = false;
  /// If it was sampled, the lines with accesses that no counted block made.
  std::set<uint32_t> unreachedLines;

  std::string arch;
  CoreModel core;
  /// The product whose roofs these are. It has no name if none is known.
  Chip chip;

  /// What its sectors and bulk copies hold, and an estimate of how much of that
  /// has to pass through the device's memory.
  int64_t requestedBytes = 0, memoryBytes = 0;
  /// Of floats, and of matrix instructions.
  int64_t operations = 0;
  /// The key in Chip::peakRates for most of those.
  std::string arithmetic;
  /// The slowest first.
  std::vector<Roof> roofs;

  std::optional<Resources> resources;

  /// By line, and then by kind.
  std::vector<LineReport> lines;
  /// The sum of the cycles of all its instructions and accesses, on the scale
  /// of LineReport::cost.
  double cycles = 0;
};

struct Report {
  std::vector<KernelReport> kernels;
  /// Sentences on what the counts leave out.
  std::vector<std::string> notes;
};

/// The lines that have a cost, the worst first.
std::vector<std::pair<const KernelReport *, const LineReport *>>
rankLines(const Report &report);

/// To three digits, with a prefix of the SI.
std::string formatAmount(double amount, const char *unit);
/// Such as "sm_80 (A100): grid 4, block 32x8".
std::string describeLaunch(const KernelReport &kernel);
/// Such as "32768 wavefronts where 1024 would do (32x)".
std::string describeCounts(const LineReport &line);
/// Sentences on a kernel as a whole: its sample, work, roofs and resources.
std::vector<std::string> describeKernel(const KernelReport &kernel);

std::string toText(const Report &report, const Source &source);
llvm::json::Object toJson(const Report &report);

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_REPORT_H
