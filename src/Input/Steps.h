// The steps of lowerInput(), in their order. The file that defines one says why
// it exists.

#ifndef GPURUNNER_INPUT_STEPS_H
#define GPURUNNER_INPUT_STEPS_H

#include "Pipeline/Options.h"
#include "contracts/Status.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

class Emitter;

/// The ops that a script may use. They load along with the transform dialect.
void addTransformOps(mlir::MLIRContext &context);
/// What upstream's tiling, bufferization and inlining ask of the dialects.
void registerInterfaces(mlir::DialectRegistry &registry);
/// The same, and loads the dialects whose ops the steps build.
void addInterfaces(mlir::MLIRContext &context);
/// For `--pass-pipeline`, and for scripts that apply a pass by its name.
void registerUpstreamPasses();

mlir::LogicalResult runUserPasses(mlir::ModuleOp module, llvm::StringRef text);

/// The script of `--transform`, whose places are added to `sites`.
Result<mlir::OwningOpRef<mlir::ModuleOp>>
parseScript(mlir::MLIRContext &context, const InputOptions &options,
            std::vector<Site> &sites);
/// Moves all of the transform dialect out of `module`.
mlir::OwningOpRef<mlir::ModuleOp> takeScript(mlir::ModuleOp module);
mlir::LogicalResult applyScript(mlir::ModuleOp script, mlir::ModuleOp module);

mlir::LogicalResult prepareTensors(mlir::ModuleOp module,
                                   llvm::StringRef entry);
/// Until bufferization ends, these stand after each `to_buffer` of the
/// program's, for whose memref no copy can stand in, and prevent wrong folds.
bool isFoldBarrier(mlir::Operation *op);
void removeFoldBarriers(mlir::ModuleOp module);
/// Rewrites the ops on tensors that upstream cannot bufferize.
mlir::LogicalResult expandTensorOps(mlir::ModuleOp module);
/// Afterwards, the only branch that passes a tensor is `cf.br`.
void normalizeBranches(mlir::ModuleOp module);
/// Whether `tensor` is newly made, with no elements given.
bool isEmptyTensor(mlir::Value tensor);
/// Afterwards, each op on tensors may write its result in place.
mlir::LogicalResult insertCopies(mlir::ModuleOp module);
/// With `defersFrees`, a buffer may be freed while the device still uses it.
mlir::LogicalResult bufferize(mlir::ModuleOp module, bool defersFrees);

/// A dense copy of the memref `value`, seen as `type`.
mlir::Value copyToNewBuffer(Emitter &emit, mlir::Value value,
                            mlir::MemRefType type);

struct Ownership {
  /// Tells the `memref.alloc` and `memref.get_global` ops that stand for
  /// tensors from the program's own.
  llvm::function_ref<bool(mlir::Operation *)> isOurs;
  bool defersFrees = true;
};
void freeBuffers(mlir::Operation *module, const Ownership &rules);
/// Rewrites `linalg.softmax` on buffers.
mlir::LogicalResult expandSoftmax(mlir::ModuleOp module);

struct MappingOptions {
  /// Whether the host need not wait for the device to free a buffer.
  bool defersFrees = true;
  /// Whether callers other than the command line pass the public functions
  /// their buffers.
  bool isExported = false;
};
/// Before bufferization, marks the ops that the program gives memrefs of its
/// own. Only those may have operands that overlap.
void markBufferOps(mlir::ModuleOp module);
mlir::LogicalResult mapToGpu(mlir::ModuleOp module,
                             const MappingOptions &options);

/// The `memref.dealloc` of `buffer` in the block that defines it, or null.
mlir::Operation *findLocalFree(mlir::Value buffer);
/// Whether a kernel can have what `op` allocates on its thread's stack.
bool fitsOnStack(mlir::Operation *op);
mlir::LogicalResult placeKernelBuffers(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_INPUT_STEPS_H
