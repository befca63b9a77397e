// What the element-wise ops on matrices compute.

#ifndef GPURUNNER_IR_MATRIXELEMENTWISE_H
#define GPURUNNER_IR_MATRIXELEMENTWISE_H

#include "IR/Emitter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace gpurunner {

/// Applies `kind` to numbers or vectors, for a result of `type`. An op with one
/// operand ignores `b`.
inline mlir::Value applyElementwise(Emitter &emit,
                                    mlir::gpu::MMAElementwiseOp kind,
                                    mlir::Type type, mlir::Value a,
                                    mlir::Value b) {
  using namespace mlir::arith;
  using enum mlir::gpu::MMAElementwiseOp;
  // clang-format off
  switch (kind) {
  case ADDF: return emit.make<AddFOp>(a, b);
  case SUBF: return emit.make<SubFOp>(a, b);
  case MULF: return emit.make<MulFOp>(a, b);
  case DIVF: return emit.make<DivFOp>(a, b);
  case MAXF: return emit.make<MaximumFOp>(a, b);
  case MINF: return emit.make<MinimumFOp>(a, b);
  case NEGATEF: return emit.make<NegFOp>(a);
  case EXTF: return emit.make<ExtFOp>(type, a);
  case ADDI: return emit.wrap(a) + b;
  case SUBI: return emit.wrap(a) - b;
  case MULI: return emit.wrap(a) * b;
  case DIVU: return emit.wrap(a) / b;
  case DIVS: return emit.make<DivSIOp>(a, b);
  case NEGATES: return emit.constant(type, 0) - a;
  }
  // clang-format on
  llvm_unreachable("an unknown elementwise op");
}

} // namespace gpurunner

#endif // GPURUNNER_IR_MATRIXELEMENTWISE_H
