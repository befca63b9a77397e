// Makes affine.parallel of the affine loops that are proved to be parallel.

#include "Transforms/Input/Mapping/Mapping.h"

#include "mlir/Dialect/Affine/Analysis/AffineAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"

using namespace mlir;
using namespace mlir::affine;
using namespace gpurunner;
using namespace gpurunner::mapping;

/// Outer loops come first.
static SmallVector<AffineForOp> findHostLoops(Operation *root) {
  SmallVector<AffineForOp> loops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loop = dyn_cast<AffineForOp>(op))
      loops.push_back(loop);
    return isa<gpu::LaunchOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return loops;
}

bool mapping::isInParallelOp(Operation *op) {
  while ((op = op->getParentOp()))
    if (isa<AffineParallelOp>(op) || isParallel(op))
      return true;
  return false;
}

static SmallVector<LoopReduction> findReductions(AffineForOp loop) {
  SmallVector<LoopReduction> reductions;
  getSupportedReductions(loop, reductions);
  return reductions;
}

/// All loops are judged before any changes, while their bounds are in sight.
/// What only a caller outside the program can tell is checked before the
/// outermost parallel loop.
void mapping::parallelizeAffineLoops(Operation *function,
                                     OverlapAnalysis &overlaps) {
  SmallVector<AffineForOp> chosen;
  // For each chosen loop, what its guard or that of a loop around it checks.
  DenseMap<Operation *, Disjointness> checked;
  for (AffineForOp loop : findHostLoops(function)) {
    auto outer = loop->getParentOfType<AffineForOp>();
    while (outer && !checked.contains(outer))
      outer = outer->getParentOfType<AffineForOp>();
    bool isOnHost = !outer && !isInParallelOp(loop);
    bool isOutermost = isOnHost && !loop->getParentOfType<AffineForOp>();

    // Within a kernel, findReduction() takes a reduction as it is.
    std::optional<Disjointness> needs;
    if (loop.getNumResults() == (isOnHost ? findReductions(loop).size() : 0))
      needs = findNeeds(loop);
    if (!needs) {
      if (isOutermost)
        leaveOnHost(loop) << "its iterations may depend on each other";
      continue;
    }

    Disjointness given = checked.lookup(outer);
    needs->set_subtract(given);
    Overlap overlap = overlaps.prove(*needs);
    if (overlap == Overlap::None ||
        (overlap == Overlap::UpToCaller && isOnHost && guard(loop, *needs))) {
      given.insert_range(*needs);
      checked[loop] = std::move(given);
      chosen.push_back(loop);
    } else if (isOutermost) {
      leaveOnHost(loop) << "the buffers that it uses may overlap";
    }
  }
  for (AffineForOp loop : chosen)
    (void)affineParallelize(loop, findReductions(loop));
}
