// Expands ids, shuffles and reductions to one indexed shuffle, for subgroups of
// any size, whole or partial. Every device runs this same code, so they agree
// even on the order of a float reduction.

#include "IR/Conventions.h"
#include "IR/LaneEmitter.h"
#include "IR/Sites.h"
#include "Transforms/Emulation/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;

namespace {
using Values = SmallVector<Value, 2>;

class SubgroupExpansion : LaneEmitter {
public:
  SubgroupExpansion(Operation *op, const Target &target)
      : LaneEmitter(op, target), op(op) {}

  LogicalResult run();

private:
  Values expand(gpu::ShuffleOp shuffle);
  Values expand(gpu::RotateOp rotate);
  Values expand(gpu::SubgroupBroadcastOp broadcast);
  Values expand(gpu::SubgroupReduceOp reduction);
  Values expand(gpu::AllReduceOp reduction);

  Int participants(bool isUniform);

  Value combineBy(gpu::AllReduceOperation kind, Value left, Value right);
  Value combineBy(Region &body, Value left, Value right);
  LogicalResult checkFits(int64_t lanes);

  Operation *op;
};
} // namespace

/// The mask of lanes that execute the op. Hardware need not reconverge after a
/// branch, so the active mask is read only if control flow may be divergent.
Int SubgroupExpansion::participants(bool isUniform) {
  Operation *parent = op->getParentOp();
  if (isUniform ||
      (parent->hasAttr(kernelAttrName) && op->getBlock()->isEntryBlock()))
    return firstLanes(countLanes());
  return activeLanes();
}

Values SubgroupExpansion::expand(gpu::ShuffleOp shuffle) {
  Int lane = laneId(), offset = wrap(shuffle.getOffset());
  Int width = wrap(shuffle.getWidth()).min(subgroupSize);
  gpu::ShuffleMode mode = shuffle.getMode();
  Int source = mode == gpu::ShuffleMode::XOR    ? lane ^ offset
               : mode == gpu::ShuffleMode::UP   ? lane - offset
               : mode == gpu::ShuffleMode::DOWN ? lane + offset
                                                : offset;
  // A lane beyond the width shuffles with itself, and so blocks no other.
  Int takesPart = lane.lt(width);
  Int isValid = takesPart & source.lt(width.min(countLanes()));
  Int lanes = takesPart.select(firstLanes(width), laneBit(lane));
  return {
      this->shuffle(lanes, shuffle.getValue(), isValid.select(source, lane)),
      isValid};
}

Values SubgroupExpansion::expand(gpu::RotateOp rotate) {
  int64_t width = rotate.getWidth();
  Int lane = laneId(), first = lane & -width;
  Int source = first | ((lane + rotate.getOffset()) & (width - 1));
  Int isValid = lane.lt(width);
  Int lanes = firstLanes(i32(width));
  // The active lanes of the later groups of `width` rotate too.
  if (width < subgroupSize)
    lanes = isValid.select(lanes, (lanes << first.toBits(subgroupSize)) &
                                      participants(/*isUniform=*/false));
  Int exists = source.lt(countLanes());
  return {shuffle(lanes, rotate.getValue(), exists.select(source, lane)),
          isValid & exists};
}

Values SubgroupExpansion::expand(gpu::SubgroupBroadcastOp broadcast) {
  Int lanes = participants(/*isUniform=*/false);
  Int source = broadcast.getLane() ? wrap(broadcast.getLane()) % subgroupSize
                                   : lanes.countTrailingZeros().toBits(32);
  return {shuffle(lanes, broadcast.getSrc(), source)};
}

Value SubgroupExpansion::combineBy(gpu::AllReduceOperation kind, Value left,
                                   Value right) {
  return vector::makeArithReduction(
      *this, getLoc(), gpu::convertReductionKind(kind), left, right);
}

Value SubgroupExpansion::combineBy(Region &body, Value left, Value right) {
  auto copy = scf::ExecuteRegionOp::create(*this, left.getType());
  IRMapping mapping;
  mapping.map(body.getArguments(), ValueRange{left, right});
  body.cloneInto(&copy.getRegion(), mapping);
  for (Operation *yield : collect<gpu::YieldOp>(copy)) {
    Emitter end(yield);
    scf::YieldOp::create(end, yield->getOperands());
    yield->erase();
  }
  return copy.getResult(0);
}

Values SubgroupExpansion::expand(gpu::SubgroupReduceOp reduction) {
  return {reduce(reduction.getValue(), participants(reduction.getUniform()),
                 reduction.getClusterSize().value_or(subgroupSize),
                 reduction.getClusterStride(), [&](Value left, Value right) {
                   return combineBy(reduction.getOp(), left, right);
                 })};
}

Values SubgroupExpansion::expand(gpu::AllReduceOp reduction) {
  auto combine = [&](Value left, Value right) {
    std::optional<gpu::AllReduceOperation> kind = reduction.getOp();
    return kind ? combineBy(*kind, left, right)
                : combineBy(reduction.getBody(), left, right);
  };
  Value partial = reduce(reduction.getValue(), participants(/*isUniform=*/true),
                         subgroupSize, 1, combine);
  int64_t maxSubgroups =
      llvm::divideCeilSigned(maxThreadsInBlock(), subgroupSize);
  Value partials = workgroupBuffer({maxSubgroups}, partial.getType());
  when(laneId().eq(0), [&] {
    memref::StoreOp::create(*this, partial, partials,
                            Value(subgroupId().toIndex()));
  });
  gpu::BarrierOp::create(*this);

  auto load = [&](Value i) -> Value {
    return memref::LoadOp::create(*this, partials, i);
  };
  Value first = load(index(0)), count = countSubgroups().toIndex();
  Value total = loop(index(1), count, first,
                     [&](Int i, Value sum) { return combine(sum, load(i)); });
  // The op may run again, and overwrite what a slower thread has yet to read.
  gpu::BarrierOp::create(*this);
  return {total};
}

LogicalResult SubgroupExpansion::checkFits(int64_t lanes) {
  if (lanes <= subgroupSize)
    return success();
  return emitUnsupported(getLoc())
         << "'" << op->getName() << "' spans " << lanes
         << " lanes, but the device's subgroups have " << subgroupSize;
}

LogicalResult SubgroupExpansion::run() {
  if (auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op))
    if (failed(checkFits(int64_t(reduction.getClusterSize().value_or(1)) *
                         reduction.getClusterStride())))
      return failure();
  if (auto rotate = dyn_cast<gpu::RotateOp>(op))
    if (failed(checkFits(rotate.getWidth())))
      return failure();
  if (isa<gpu::SubgroupBroadcastOp>(op) &&
      !getElementTypeOrSelf(op->getOperand(0)).isIntOrIndexOrFloat())
    return op->emitError("only numbers and vectors can be broadcast");

  auto asIndex = [](Int id) { return Values{id.toIndex()}; };
  Values results =
      llvm::TypeSwitch<Operation *, Values>(op)
          .Case([&](gpu::LaneIdOp) { return asIndex(laneId()); })
          .Case([&](gpu::SubgroupIdOp) { return asIndex(subgroupId()); })
          .Case([&](gpu::NumSubgroupsOp) { return asIndex(countSubgroups()); })
          .Case([&](gpu::SubgroupSizeOp) { return asIndex(i32(subgroupSize)); })
          .Case([&](gpu::BlockDimOp size) {
            return asIndex(blockSize(unsigned(size.getDimension())));
          })
          .Case([&](gpu::GlobalIdOp id) {
            gpu::Dimension axis = id.getDimension();
            Int first = blockSize(unsigned(axis)).toIndex() *
                        make<gpu::BlockIdOp>(axis);
            return asIndex(first + make<gpu::ThreadIdOp>(axis));
          })
          .Case<gpu::ShuffleOp, gpu::RotateOp, gpu::SubgroupBroadcastOp,
                gpu::SubgroupReduceOp, gpu::AllReduceOp>(
              [&](auto specific) { return expand(specific); });
  replace(op, results);
  return success();
}

static LogicalResult expandSubgroupOps(ModuleOp module, const Target &target) {
  for (Operation *op :
       collect<gpu::LaneIdOp, gpu::SubgroupIdOp, gpu::NumSubgroupsOp,
               gpu::SubgroupSizeOp, gpu::BlockDimOp, gpu::GlobalIdOp,
               gpu::ShuffleOp, gpu::RotateOp, gpu::SubgroupBroadcastOp,
               gpu::SubgroupReduceOp, gpu::AllReduceOp>(module))
    if (failed(SubgroupExpansion(op, target).run()))
      return failure();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDSUBGROUPOPS
#include "Transforms/Emulation/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandSubgroupOps,
                      expandSubgroupOps(getOperation(), orDefault(target)))
} // namespace gpurunner
