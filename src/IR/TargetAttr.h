// Targets as attributes: the one that we attach, and those that a file carries.

#ifndef GPURUNNER_IR_TARGETATTR_H
#define GPURUNNER_IR_TARGETATTR_H

#include "contracts/Status.h"
#include "contracts/Target.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace gpurunner {

/// Sets `gpurunner.target` to a dictionary with the keys of the JSON form.
void attachTarget(mlir::Operation *module, const Target &target);

/// What `module` asks for: its `gpurunner.target`, which may also be a name, or
/// else its `#nvvm.target`s and `#rocdl.target`s.
Result<std::vector<Target>> findDeclaredTargets(mlir::Operation *module);

/// What the CPU stands in for, if no target is named and the ops in `module`
/// rule out its own.
std::optional<Target> findImpliedTarget(mlir::Operation *module);

} // namespace gpurunner

#endif // GPURUNNER_IR_TARGETATTR_H
