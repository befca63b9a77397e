// Whether a value is live at an op, across regions and branches.

#ifndef GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H
#define GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H

#include "mlir/IR/Operation.h"

namespace gpurunner {

/// The latest that a use of a value may run, compared with another op.
enum class Timing : uint8_t {
  /// Only before the op, or on a path that excludes it.
  Before,
  /// It is an operand of the op, and the op runs once for each definition.
  Together,
  /// After the op, in the same trip of each loop around that.
  After,
  /// Within the op, or in another trip of a loop around it.
  Repeatedly,
};

/// When `use` may run, compared with the op of `point`, and before the value of
/// `use` is defined anew.
Timing findTiming(mlir::OpOperand &use, mlir::OpOperand &point);

/// Whether `op` runs at most one of its regions, and once.
bool isSelection(mlir::Operation *op);

/// Whether `op` may run more than once for each definition of `value`.
bool repeatsFor(mlir::Operation *op, mlir::Value value);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H
