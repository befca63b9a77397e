// Orders a loop's dimensions for coalesced access, and chooses its tile size.

#include "Transforms/Input/Mapping/IterationSpace.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::mapping;

/// The widest access that a thread can make.
static constexpr int64_t vectorBytes = 16;
/// A body with more ops keeps the device busy without unrolling.
static constexpr int64_t maxUnrolledOps = 96;
/// Tiles shrink until an axis has work for at least this many threads.
static constexpr int64_t minThreads = 8;

namespace {
struct Access {
  /// The index along which elements are adjacent, or null.
  Value getContiguousIndex() const;

  MemRefType type;
  ValueRange indices;
  bool isStore;
};
} // namespace

Value Access::getContiguousIndex() const {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (succeeded(type.getStridesAndOffset(strides, offset)))
    for (int64_t axis : llvm::reverse(llvm::seq(type.getRank())))
      if (strides[axis] == 1 && type.getDimSize(axis) != 1)
        return indices[axis];
  return indices.empty() ? Value() : indices.back();
}

static SmallVector<Access> findAccesses(Operation *root) {
  SmallVector<Access> accesses;
  root->walk([&](Operation *op) {
    if (auto load = dyn_cast<memref::LoadOp>(op))
      accesses.push_back({load.getMemRefType(), load.getIndices(), false});
    if (auto store = dyn_cast<memref::StoreOp>(op))
      accesses.push_back({store.getMemRefType(), store.getIndices(), true});
  });
  return accesses;
}

/// Whether `index` is a sum that has `position` for a term.
static bool hasTerm(Value index, Value position, unsigned depth = 4) {
  if (!index || index == position)
    return index == position;
  Operation *op = index.getDefiningOp();
  return depth && isa_and_present<arith::AddIOp, arith::SubIOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value term) {
           return hasTerm(term, position, depth - 1);
         });
}

/// A scattered store costs more than a scattered load.
static int64_t weighContiguous(Operation *root, Value position) {
  int64_t weight = 0;
  for (const Access &access : findAccesses(root))
    if (hasTerm(access.getContiguousIndex(), position))
      weight += access.isStore ? 3 : 2;
  return weight;
}

bool mapping::isContiguous(Operation *root, Value position) {
  return weighContiguous(root, position) > 0;
}

IterationSpace::IterationSpace(Emitter &emit, scf::ParallelOp loop)
    : emit(emit), loop(loop) {
  SmallVector<int64_t> weights;
  for (auto [position, lower, upper, step] :
       llvm::zip(loop.getInductionVars(), loop.getLowerBound(),
                 loop.getUpperBound(), loop.getStep())) {
    auto begin = getConstantIntValue(lower), end = getConstantIntValue(upper),
         stride = getConstantIntValue(step);
    tripCounts.emplace_back();
    if (begin && end && stride > 0 && *begin < *end)
      tripCounts.back() = llvm::divideCeilSigned(*end - *begin, *stride);
    weights.push_back(tripCounts.back() == 1 ? -1
                                             : weighContiguous(loop, position));
  }

  auto order = llvm::to_vector(llvm::reverse(llvm::seq(loop.getNumLoops())));
  auto *fastest = std::ranges::max_element(
      order, {}, [&](unsigned dimension) { return weights[dimension]; });
  std::rotate(order.begin(), fastest, fastest + 1);
  for (unsigned dimension : order) {
    std::optional<int64_t> count = tripCounts[dimension];
    if (axes.empty() || !count || !axes.back().size ||
        *axes.back().size > INT32_MAX / *count)
      axes.push_back({{}, count});
    else
      *axes.back().size *= *count;
    axes.back().dimensions.push_back(dimension);
  }
}

Value IterationSpace::getFastest() {
  return loop.getBody()->getArgument(axes[0].dimensions[0]);
}

Int IterationSpace::buildSize(unsigned axis, const IRMapping &mapping) {
  if (axes[axis].size)
    return emit.index(*axes[axis].size);
  auto get = [&](ValueRange bounds) {
    return mapping.lookupOrDefault(bounds[axes[axis].dimensions[0]]);
  };
  Value span = emit.wrap(get(loop.getUpperBound())) - get(loop.getLowerBound());
  Int step = emit.wrap(get(loop.getStep()));
  return (emit.wrap(emit.make<arith::MaxSIOp>(span, Value(emit.index(0)))) +
          (step - 1)) /
         step;
}

/// Whether `run` adjacent iterations of each access form an aligned vector,
/// assuming aligned buffers.
bool IterationSpace::isAligned(int64_t run) {
  unsigned dimension = axes[0].dimensions[0];
  if (!isConstantIntValue(loop.getLowerBound()[dimension], 0) ||
      !isConstantIntValue(loop.getStep()[dimension], 1) ||
      (axes[0].dimensions.size() > 1 && *tripCounts[dimension] % run))
    return false;
  return llvm::all_of(getFastest().getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (!isa<memref::LoadOp, memref::StoreOp>(user))
      return false;
    MemRefType type = findAccesses(user).front().type;
    return &use == &user->getOpOperands().back() &&
           type.getLayout().isIdentity() &&
           (type.getRank() == 1 || (!type.isDynamicDim(type.getRank() - 1) &&
                                    type.getShape().back() % run == 0));
  });
}

Tile IterationSpace::chooseTile() {
  int64_t numOps = 0;
  bool isStraight = true;
  loop.getBody()->walk([&](Operation *op) {
    ++numOps;
    isStraight &=
        !isa<LoopLikeOpInterface, memref::AllocOp, memref::AllocaOp>(op) &&
        op->getName().getDialectNamespace() != "linalg";
  });
  if (!isStraight || numOps > maxUnrolledOps)
    return {};

  int64_t narrowest = vectorBytes, widest = 1;
  for (const Access &access : findAccesses(loop)) {
    Type element = access.type.getElementType();
    int64_t bytes = element.isIntOrFloat()
                        ? getStoredWidth(element.getIntOrFloatBitWidth()) / 8
                        : 8;
    narrowest = std::min(narrowest, bytes);
    widest = std::max(widest, bytes);
  }
  Tile tile{1, std::clamp<int64_t>(2 * vectorBytes / narrowest, 4, 16)};
  if (int64_t run = vectorBytes / widest;
      run && widest >= narrowest && isAligned(run))
    tile = {run, std::max<int64_t>(2, widest / narrowest)};
  while (tile.size() > 1 && axes[0].size &&
         *axes[0].size < tile.size() * minThreads)
    (tile.runs > 1 ? tile.runs : tile.run) /= 2;
  return tile;
}
