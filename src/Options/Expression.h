// The arithmetic that options may do, as in `--grid ${N}/256`.

#ifndef GPURUNNER_OPTIONS_EXPRESSION_H
#define GPURUNNER_OPTIONS_EXPRESSION_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Accepts numbers, `+`, `-`, `*`, `/` and parentheses. `roundsUp` selects
/// ceiling division, as grid sizes need.
Result<double> evaluate(llvm::StringRef expression, bool roundsUp = false);

/// The value of `text` as an MLIR literal, if it applies an operator to decimal
/// numbers, and else `text` itself. Arithmetic on integers divides as grid
/// sizes do; one float makes it that of doubles.
Result<std::string> fold(llvm::StringRef text);

} // namespace gpurunner

#endif // GPURUNNER_OPTIONS_EXPRESSION_H
