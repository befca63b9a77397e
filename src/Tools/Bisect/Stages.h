// The states that a program passes through, from a pipeline or from a dump.

#ifndef GPURUNNER_TOOLS_BISECT_STAGES_H
#define GPURUNNER_TOOLS_BISECT_STAGES_H

#include "Options/Options.h"
#include "Support/Source.h"
#include "Tools/Bisect/Sections.h"

#include <optional>

namespace gpurunner::bisect {

/// The whole program, after a pass.
struct Snapshot {
  /// Empty for the program before any pass.
  std::string pass;
  /// Tells this run of the pass from others, as in "pass 2 of 5, on func.func".
  std::string place;
  std::string text;
  /// Why there is no text. With ExitStatus::Failed, the pass itself failed, and
  /// the sites are those of the text before it.
  std::optional<Failure> failure;
  /// Whether `text` lacks the work of an earlier stage that had none.
  bool isIncomplete = false;
};

/// Yields one stage at a time, since all together may not fit in memory.
class Stages {
public:
  virtual ~Stages() = default;
  /// Nothing after the last.
  virtual std::optional<Snapshot> next() = 0;
  /// At most so many are left.
  virtual size_t countLeft() const = 0;

  /// If not null, it means the same as the first stage, and has the lines that
  /// the user knows.
  const Source *original = nullptr;
  /// Whether the last stage is meant for this runner, and so has to compile.
  bool endsRunnable = false;
  /// Whether a pass applies the program's own transform script.
  bool appliesScript = false;
};

/// Prints `source` after `options.passPipeline`, which may be empty. It works
/// in a process of its own, for at most `seconds`.
Result<std::string> applyPasses(const Source &source,
                                const InputOptions &options, double seconds);

/// The stages of `options.passPipeline`. `source` outlives the result.
Result<std::unique_ptr<Stages>>
stepThrough(const Source &source, const InputOptions &options, double seconds);

/// The stages of a dump. `start` is the program before it, as MLIR prints it,
/// or empty.
std::unique_ptr<Stages> replay(std::vector<Section> dump, std::string start);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_STAGES_H
