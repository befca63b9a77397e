// Rejects IR that would exhaust the compiler's time, stack or memory, or that
// LLVM cannot represent.

#ifndef GPURUNNER_COMPILER_FRONTEND_LIMITS_H
#define GPURUNNER_COMPILER_FRONTEND_LIMITS_H

#include "contracts/Status.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mlir {
class Block;
class Operation;
} // namespace mlir

namespace gpurunner {

/// `block` is as the parser left it, and need not be valid. `locate` gives the
/// site of an op that is at fault.
Status checkLimits(mlir::Block &block,
                   llvm::function_ref<Site(mlir::Operation *)> locate);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_FRONTEND_LIMITS_H
