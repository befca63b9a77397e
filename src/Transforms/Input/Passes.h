// The passes of Passes.td, and what else this folder offers.

#ifndef GPURUNNER_TRANSFORMS_INPUT_PASSES_H
#define GPURUNNER_TRANSFORMS_INPUT_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Input/Passes.h.inc"

/// From bufferize to free-buffers, marks the buffers and the casts that are the
/// program's own, and stand for no tensor.
inline constexpr llvm::StringLiteral givenAttrName = "gpurunner.given";

/// Afterwards, the only branch that passes a tensor is `cf.br`.
void normalizeBranches(mlir::ModuleOp module);
/// Whether `tensor` is newly made, with no elements given.
bool isEmptyTensor(mlir::Value tensor);

/// The `memref.dealloc` of `buffer` in the block that defines it, or null.
mlir::Operation *findLocalFree(mlir::Value buffer);
/// Whether a kernel can have what `op` allocates on its thread's stack.
bool fitsOnStack(mlir::Operation *op);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_PASSES_H
