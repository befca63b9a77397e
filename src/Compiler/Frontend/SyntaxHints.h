// Recognises syntax from older versions of MLIR, and from its other tools.

#ifndef GPURUNNER_COMPILER_FRONTEND_SYNTAXHINTS_H
#define GPURUNNER_COMPILER_FRONTEND_SYNTAXHINTS_H

#include "Support/Source.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace gpurunner {

/// Rewords a parse error whose line is in an old form, to give the new one.
void addSyntaxHint(Failure &failure, const Source &source,
                   mlir::MLIRContext &context);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_FRONTEND_SYNTAXHINTS_H
