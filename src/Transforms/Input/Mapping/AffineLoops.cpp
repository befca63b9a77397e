// Converts affine.for loops with independent iterations to affine.parallel.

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

/// Analyses all loops before converting any, while their bounds are still
/// visible. Aliasing that depends on an external caller is checked at run time,
/// by versioning the outermost parallel loop.
void mapping::parallelizeAffineLoops(Operation *function,
                                     OverlapAnalysis &overlaps) {
  SmallVector<AffineForOp> chosen;
  // For each chosen loop, the pairs that its or an outer loop's guard checks.
  DenseMap<Operation *, Disjointness> checked;
  for (AffineForOp loop : findHostLoops(function)) {
    auto outer = loop->getParentOfType<AffineForOp>();
    while (outer && !checked.contains(outer))
      outer = outer->getParentOfType<AffineForOp>();
    bool isOnHost = !outer && !isInParallelOp(loop);
    bool isOutermost = isOnHost && !loop->getParentOfType<AffineForOp>();

    // Within a kernel, findReduction() handles a sequential reduction loop.
    std::optional<Disjointness> required;
    if (loop.getNumResults() == (isOnHost ? findReductions(loop).size() : 0))
      required = findRequiredDisjointness(loop);
    if (!required) {
      if (isOutermost)
        leaveOnHost(loop) << "its iterations may depend on each other";
      continue;
    }

    Disjointness given = checked.lookup(outer);
    required->set_subtract(given);
    Overlap overlap = overlaps.prove(*required);
    if (overlap == Overlap::None || (overlap == Overlap::UpToCaller &&
                                     isOnHost && guard(loop, *required))) {
      given.insert_range(*required);
      checked[loop] = std::move(given);
      chosen.push_back(loop);
    } else if (isOutermost) {
      leaveOnHost(loop) << "the buffers that it uses may overlap";
    }
  }
  for (AffineForOp loop : chosen)
    (void)affineParallelize(loop, findReductions(loop));
}
