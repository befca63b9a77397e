// Whether a value is live at an op, across regions and branches.

#ifndef GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H
#define GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H

#include "mlir/IR/Operation.h"

namespace gpurunner {

/// The latest that a use of a value may run, compared with another op.
enum class UseOrder : uint8_t {
  /// Only before the op, or on a path that excludes it.
  Before,
  /// It is an operand of the op, and the op runs once for each definition.
  Together,
  /// After the op, in the same iteration of every enclosing loop.
  After,
  /// Within the op, or in another iteration of an enclosing loop.
  Repeatedly,
};

/// Orders `use` against the owner of `point`, within the live range of one
/// definition of the used value.
UseOrder findUseOrder(mlir::OpOperand &use, mlir::OpOperand &point);

/// Whether `op` runs at most one of its regions, and once.
bool runsRegionOnce(mlir::Operation *op);

/// Whether `op` may run more than once for each definition of `value`.
bool repeatsFor(mlir::Operation *op, mlir::Value value);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_INPUT_LIVENESS_H
