// Declares the passes on tensors and parallel loops, and their shared helpers.

#ifndef GPURUNNER_TRANSFORMS_INPUT_PASSES_H
#define GPURUNNER_TRANSFORMS_INPUT_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Input/Passes.h.inc"

/// Between bufferize and free-buffers, marks the allocations, globals and casts
/// that bufferization did not create.
inline constexpr llvm::StringLiteral preexistingAttrName = "gpurunner.given";

/// Afterwards, the only branch that passes a tensor is `cf.br`.
void normalizeBranches(mlir::ModuleOp module);
/// Whether `tensor` is a new tensor without initial contents.
bool isEmptyTensor(mlir::Value tensor);

/// The `memref.dealloc` of `buffer` in the block that defines it, or null.
mlir::Operation *findLocalFree(mlir::Value buffer);
/// Whether the allocation `op` can be promoted to a GPU thread's stack.
bool fitsOnStack(mlir::Operation *op);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_PASSES_H
