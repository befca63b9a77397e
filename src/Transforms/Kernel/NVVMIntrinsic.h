// Recognises the calls of LLVM's intrinsics for NVIDIA GPUs.

#ifndef GPURUNNER_TRANSFORMS_KERNEL_NVVMINTRINSIC_H
#define GPURUNNER_TRANSFORMS_KERNEL_NVVMINTRINSIC_H

#include "mlir/IR/Operation.h"

namespace gpurunner {

/// An `llvm.call_intrinsic`, or a call of a declaration, of `llvm.nvvm.NAME`.
/// It has LLVM's types, and at most one result.
struct NVVMIntrinsic {
  static std::optional<NVVMIntrinsic> match(mlir::Operation *op);
  static llvm::SmallVector<NVVMIntrinsic, 0> collect(mlir::Operation *root);

  bool has(llvm::StringRef word) const {
    return llvm::is_contained(words, word);
  }
  /// Whether it is mma.SHAPE.row.col.D.A.B.C, with A and B of fp8.
  bool isFp8Product() const {
    return words.size() == 8 && words[0] == "mma" &&
           (has("e4m3") || has("e5m2"));
  }
  /// Reports that `where` lacks it.
  mlir::LogicalResult refuse(llvm::StringRef where) const;

  mlir::Operation *op;
  llvm::StringRef name;
  /// The name, split at its dots.
  llvm::SmallVector<llvm::StringRef> words;
};

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_KERNEL_NVVMINTRINSIC_H
