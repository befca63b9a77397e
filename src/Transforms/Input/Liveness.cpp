// Climbs from an op to the region that defines a value, and places the use at
// each level. A region of an op that is not known here is taken to repeat.

#include "Transforms/Input/Liveness.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace gpurunner;

bool gpurunner::isSelection(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
}

/// Whether a path of branches leads from `from` to `to`, and not into `home`.
static bool reaches(Block *from, Block *to, Block *home) {
  return to != home && from->isReachable(to, {home});
}

bool gpurunner::repeatsFor(Operation *op, Value value) {
  for (;; op = op->getParentOp()) {
    Block *home = op->getParentRegion()->findAncestorBlockInRegion(
        *value.getParentBlock());
    if (reaches(op->getBlock(), op->getBlock(), home))
      return true;
    if (home)
      return false;
    if (!isSelection(op->getParentOp()))
      return true;
  }
}

/// For `user` and `op` in one region, where `op` is or contains `point`.
static Timing compareInRegion(OpOperand &use, Operation *user, OpOperand &point,
                              Operation *op) {
  Block *home = use.get().getParentBlock();
  Block *here = op->getBlock(), *there = user->getBlock();
  if (reaches(here, there, home))
    return Timing::Repeatedly;
  if (user != op)
    return here == there && op->isBeforeInBlock(user) ? Timing::After
                                                      : Timing::Before;
  if (op != point.getOwner())
    return Timing::Before;
  return use.getOwner() == op ? Timing::Together : Timing::Repeatedly;
}

Timing gpurunner::findTiming(OpOperand &use, OpOperand &point) {
  Region *home = use.get().getParentRegion();
  // A value of a region that has ended is not live.
  if (!home->isAncestor(point.getOwner()->getParentRegion()))
    return Timing::Before;
  Timing timing = Timing::Before;
  for (Operation *op = point.getOwner();; op = op->getParentOp()) {
    Region *region = op->getParentRegion();
    if (Operation *user = region->findAncestorOpInRegion(*use.getOwner()))
      timing = std::max(timing, compareInRegion(use, user, point, op));
    if (region == home)
      return timing;
    Operation *holder = op->getParentOp();
    if (!isSelection(holder) && holder->isProperAncestor(use.getOwner()))
      return Timing::Repeatedly;
  }
}
