// Orders a use against an op at each level of nesting, from the op up to the
// region that defines the value. Regions of unknown ops are assumed to loop.

#include "Transforms/Input/Liveness.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace gpurunner;

bool gpurunner::runsRegionOnce(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
}

/// Whether a CFG path leads from `from` to `to` without entering `defining`.
static bool reaches(Block *from, Block *to, Block *defining) {
  return to != defining && from->isReachable(to, {defining});
}

bool gpurunner::repeatsFor(Operation *op, Value value) {
  for (;; op = op->getParentOp()) {
    Block *defining = op->getParentRegion()->findAncestorBlockInRegion(
        *value.getParentBlock());
    if (reaches(op->getBlock(), op->getBlock(), defining))
      return true;
    if (defining)
      return false;
    if (!runsRegionOnce(op->getParentOp()))
      return true;
  }
}

/// For `user` and `op` in one region, where `op` is or contains `point`.
static UseOrder compareInRegion(OpOperand &use, Operation *user,
                                OpOperand &point, Operation *op) {
  Block *defining = use.get().getParentBlock();
  Block *here = op->getBlock(), *there = user->getBlock();
  if (reaches(here, there, defining))
    return UseOrder::Repeatedly;
  if (user != op)
    return here == there && op->isBeforeInBlock(user) ? UseOrder::After
                                                      : UseOrder::Before;
  if (op != point.getOwner())
    return UseOrder::Before;
  return use.getOwner() == op ? UseOrder::Together : UseOrder::Repeatedly;
}

UseOrder gpurunner::findUseOrder(OpOperand &use, OpOperand &point) {
  Region *defining = use.get().getParentRegion();
  // A value of a region that has ended is not live.
  if (!defining->isAncestor(point.getOwner()->getParentRegion()))
    return UseOrder::Before;
  UseOrder order = UseOrder::Before;
  for (Operation *op = point.getOwner();; op = op->getParentOp()) {
    Region *region = op->getParentRegion();
    if (Operation *user = region->findAncestorOpInRegion(*use.getOwner()))
      order = std::max(order, compareInRegion(use, user, point, op));
    if (region == defining)
      return order;
    Operation *parent = op->getParentOp();
    if (!runsRegionOnce(parent) && parent->isProperAncestor(use.getOwner()))
      return UseOrder::Repeatedly;
  }
}
