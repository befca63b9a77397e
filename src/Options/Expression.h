// The arithmetic that options may do, as in `--grid ${N}/256`.

#ifndef GPURUNNER_OPTIONS_EXPRESSION_H
#define GPURUNNER_OPTIONS_EXPRESSION_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Accepts numbers, `+`, `-`, `*`, `/` and parentheses. `roundsUp` selects
/// ceiling division, as grid sizes need.
Result<double> evaluate(llvm::StringRef expression, bool roundsUp = false);

} // namespace gpurunner

#endif // GPURUNNER_OPTIONS_EXPRESSION_H
