// Moves single ops of the host into functions, and merges equal functions.

#ifndef GPURUNNER_TRANSFORMS_HOST_OUTLINER_H
#define GPURUNNER_TRANSFORMS_HOST_OUTLINER_H

#include "IR/RegionSet.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Strips the views that have the aligned pointer of their source.
mlir::Value getBase(mlir::Value memref);

/// The values that `op` and its regions take from outside.
llvm::SetVector<mlir::Value> getCaptured(mlir::Operation *op);

/// The name of the launched kernel, as the runtime takes it.
std::string getQualifiedName(mlir::gpu::LaunchFuncOp launch);

/// A memref is passed as the aligned pointer of its base, and those of its
/// extents that are dynamic. So the op must not free it, or let it escape.
class Outliner {
public:
  /// Gives the LLVM attributes that hold for the pointer of a base.
  using Facts = llvm::function_ref<mlir::DictionaryAttr(mlir::Value base)>;

  explicit Outliner(mlir::ModuleOp module);

  /// Whether a function can take or return a value of `type`.
  bool canPass(mlir::Type type) const;
  /// Replaces `op` by a call. See sharedPrefix for `isShared`.
  void outline(mlir::Operation *op, bool isShared, Facts facts = nullptr);
  /// Defines the names of the kernels.
  void finish();

private:
  class Callee;

  mlir::Value getPointer(mlir::Value base);
  mlir::func::FuncOp intern(mlir::func::FuncOp function,
                            llvm::StringRef prefix);

  mlir::ModuleOp module;
  std::unique_ptr<mlir::LLVMTypeConverter> converter;
  llvm::DenseMap<mlir::Value, mlir::Value> pointers;
  RegionSet shared;
  unsigned numFunctions = 0;
  /// For each type of kernel, the one that shared launches name to be valid.
  llvm::DenseMap<mlir::Type, mlir::SymbolRefAttr> standIns;
  /// Each is followed by a null.
  std::string kernelNames;
};

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_HOST_OUTLINER_H
