// Emulates PTX's instructions on floats.

#ifndef GPURUNNER_BACKENDS_CPU_NVVMFLOATS_H
#define GPURUNNER_BACKENDS_CPU_NVVMFLOATS_H

#include "IR/Emitter.h"
#include "Transforms/Kernel/NVVMIntrinsic.h"

namespace gpurunner::cpu {

/// Builds PTX's modifiers, on floats and vectors of them.
class PtxEmitter : public Emitter {
public:
  using Emitter::Emitter;

  /// A constant of the type of `model`.
  mlir::Value like(mlir::Value model, double value);
  Int compare(mlir::arith::CmpFPredicate predicate, mlir::Value a,
              mlir::Value b);
  Int isNaN(mlir::Value value);
  /// Extends or rounds to `element`.
  mlir::Value resize(mlir::Value value, mlir::Type element,
                     mlir::arith::RoundingMode mode =
                         mlir::arith::RoundingMode::to_nearest_even);

  /// `.ftz`: a subnormal becomes a zero of its sign.
  mlir::Value flush(mlir::Value value);
  /// `.relu`: whatever is negative becomes +0, and a NaN stays.
  mlir::Value rectify(mlir::Value value);
  /// Gives a NaN the bits that a GPU produces: all ones but the sign. An f64
  /// keeps its payload.
  mlir::Value canonicalize(mlir::Value value);
  /// `min` or `max`, to which -0 is less than +0. Unless it `keepsNaN`, a NaN
  /// gives way to a number.
  mlir::Value extremum(bool isMax, bool keepsNaN, mlir::Value a, mlir::Value b);
};

/// The rounding mode among an instruction's modifiers, or else to nearest even.
mlir::arith::RoundingMode
getRoundingMode(llvm::ArrayRef<llvm::StringRef> words);

// Each of these builds the result of its argument before it, or returns null if
// that is not of its kind.

mlir::Value expandFloatArithmetic(const NVVMIntrinsic &call);
mlir::Value expandConversion(const NVVMIntrinsic &call);
mlir::Value expandConversion(mlir::Operation *op);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_NVVMFLOATS_H
