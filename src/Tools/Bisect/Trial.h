// Runs one stage of a program, and compares it with another.

#ifndef GPURUNNER_TOOLS_BISECT_TRIAL_H
#define GPURUNNER_TOOLS_BISECT_TRIAL_H

#include "Tools/Run/Execution.h"
#include "Tools/Values/Delivery.h"

namespace gpurunner::bisect {

/// How each stage is run.
struct Trial {
  /// Works in a process of its own. ExitStatus::Failed means that the program
  /// ran and failed, and any other status that it cannot run.
  Result<Observation> run(const Source &source) const;

  /// Fails as run() does: a stage whose entry point has lost an argument or a
  /// result cannot be judged.
  Status compare(const Observation &seen, const Observation &baseline) const;

  RunOptions options;
  /// For `--expect` and the tolerances.
  Delivery delivery;
  /// 0 for no limit.
  double seconds = 0;
  /// Whether the program's own transform script is left to a pass.
  bool ignoresScript = false;
};

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_TRIAL_H
