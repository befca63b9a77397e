// Builds the launches for a loop whose iterations each reduce a row. A group of
// threads reduces the row cooperatively, and its first lane runs the rest of
// the iteration. With few rows, a first launch splits each row among many
// blocks.

#include "Transforms/Input/Mapping/Kernels.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::mapping;
using gpu::Dimension;

/// About as many blocks as the largest devices run at once.
static constexpr int64_t enoughBlocks = 1024;
static constexpr int64_t clusterSize = 8;
/// With a subgroup each, these fill half of such a device.
static constexpr int64_t manyRows =
    enoughBlocks * blockSize / usualSubgroupSize / 2;

namespace {
/// The group of threads that reduces one row.
enum class Group { Cluster, Subgroup, Block };

class RowKernelBuilder : KernelBuilder {
public:
  RowKernelBuilder(scf::ParallelOp rows, Reduction found)
      : KernelBuilder(rows), reduction(std::move(found)),
        reduced(*this, reduction.loop) {}

  bool isWorthwhile();
  void build();

private:
  /// Builds one lane's part of the results of a row.
  using Gather = function_ref<Values(Int row, ThreadRange lanes, IRMapping &)>;
  /// Builds what one lane does with the results.
  using Finish = function_ref<void(Int row, ValueRange totals, IRMapping &)>;

  std::optional<int64_t> countRows();
  SmallVector<Operation *> findBackwardSlice();
  Values getIdentities();
  Values gather(ThreadRange lanes, ThreadRange tiles, IRMapping &mapping);
  Values combine(Group group, ValueRange partials);
  void finish(ValueRange totals, IRMapping &mapping);
  void launchRows(Group group, Value parts, Gather gather, Finish finish);
  void buildOneStage(Group group);
  void buildTwoStages(Int parts);

  Reduction reduction;
  IterationSpace reduced;
};
} // namespace

std::optional<int64_t> RowKernelBuilder::countRows() {
  return space.getNumAxes() == 1 ? space.getSize(0) : std::nullopt;
}

/// A thread for each row is better if the rows are short, or if they lie side
/// by side in memory, as the columns of a matrix do.
bool RowKernelBuilder::isWorthwhile() {
  bool isShort = reduced.getSize(0).value_or(INT64_MAX) < usualSubgroupSize;
  if (countRows().value_or(INT64_MAX) < usualSubgroupSize)
    return !isShort || reduced.getNumAxes() > 1;
  return !isShort && !isContiguous(reduction.loop, space.getFastest());
}

/// The ops before the reduction that it needs for more than its initial values.
SmallVector<Operation *> RowKernelBuilder::findBackwardSlice() {
  Operation *inner = reduction.loop;
  SmallVector<Operation *> needed;
  auto isNeeded = [&](OpOperand &use) {
    Operation *user = loop.getBody()->findAncestorOpInBlock(*use.getOwner());
    if (use.getOwner() == inner)
      return use.getOperandNumber() < 3 * reduction.loop.getNumLoops();
    return user == inner || llvm::is_contained(needed, user);
  };
  for (Operation *op = inner->getPrevNode(); op; op = op->getPrevNode())
    if (llvm::any_of(op->getUses(), isNeeded))
      needed.insert(needed.begin(), op);
  return needed;
}

Values RowKernelBuilder::getIdentities() {
  Values identities;
  for (const Combiner &combiner : reduction.combiners)
    identities.push_back(combiner.getIdentity(*this));
  return identities;
}

Values RowKernelBuilder::gather(ThreadRange lanes, ThreadRange tiles,
                                IRMapping &mapping) {
  for (Operation *op : findBackwardSlice())
    clone(*op, mapping);
  return reduced.walkOuter({}, mapping, getIdentities(), [&](ValueRange sums) {
    return reduced.walkFirst(reduced.chooseTile(), lanes, tiles, mapping,
                             reduction.combiners, sums);
  });
}

Values RowKernelBuilder::combine(Group group, ValueRange partials) {
  Values totals;
  for (auto [combiner, partial] : llvm::zip(reduction.combiners, partials)) {
    bool isIndex = combiner.type.isIndex();
    Value value = isIndex ? Value(wrap(partial).toBits(64)) : partial;
    if (group == Group::Block)
      value = gpu::AllReduceOp::create(
          *this, value, getAttr<gpu::AllReduceOperationAttr>(combiner.kind),
          /*uniform=*/true);
    else
      value = gpu::SubgroupReduceOp::create(
          *this, value, combiner.kind, /*uniform=*/true,
          group == Group::Cluster ? std::optional<uint32_t>(clusterSize)
                                  : std::nullopt);
    totals.push_back(isIndex ? Value(wrap(value).toIndex()) : value);
  }
  // The lane that finishes may write what the others read, or read what they
  // wrote.
  if (!onlyReads(reduction.loop) ||
      !llvm::all_of(findBackwardSlice(), isMemoryEffectFree))
    gpu::BarrierOp::create(*this);
  return totals;
}

void RowKernelBuilder::finish(ValueRange totals, IRMapping &mapping) {
  for (Operation &op : loop.getBody()->without_terminator()) {
    if (&op != reduction.loop) {
      clone(op, mapping);
      continue;
    }
    for (auto [combiner, initial, total, result] :
         llvm::zip(reduction.combiners, reduction.loop.getInitVals(), totals,
                   op.getResults()))
      mapping.map(result, combiner.apply(
                              *this, mapping.lookupOrDefault(initial), total));
  }
}

/// With several `parts`, each row is split among that many groups along grid y.
void RowKernelBuilder::launchRows(Group group, Value parts, Gather gather,
                                  Finish finish) {
  int64_t groupSize = group == Group::Cluster    ? clusterSize
                      : group == Group::Subgroup ? usualSubgroupSize
                                                 : blockSize;
  Values grid = {countBlocks(0, blockSize / groupSize),
                 countBlocks(1, 1) * parts, countBlocks(2, 1)};
  launch(grid, blockSize, 1, [&] {
    Int thread = wrap(make<gpu::ThreadIdOp>(Dimension::x));
    Int lanes = group == Group::Subgroup
                    ? wrap(gpu::SubgroupSizeOp::create(*this, IntegerAttr()))
                    : index(groupSize);
    Int lane = thread % lanes, groups = index(blockSize) / lanes;
    Int numRows = space.buildSize(0, {});
    IRMapping mapping;
    // A group beyond the last row must still reach the block's barriers.
    auto reduceRows = [&](Int first, ValueRange) {
      Int row = first + thread / lanes, exists = row.lt(numRows);
      space.bind(0, row, mapping);
      Values identities = getIdentities();
      Values partials = buildIf(
          *this, exists, identities,
          [&] { return gather(row, {lane, lanes}, mapping); },
          [&] { return identities; });
      Values totals = combine(group, partials);
      when(exists & lane.eq(0), [&] { finish(row, totals, mapping); });
      return Values();
    };
    ThreadRange blocks = getBlocks(Dimension::x);
    space.walkOuter({getBlocks(Dimension::y), getBlocks(Dimension::z)}, mapping,
                    {}, [&](ValueRange) {
                      return buildFor(*this, groups * blocks.first, numRows,
                                      groups * blocks.step, {}, reduceRows);
                    });
  });
}

void RowKernelBuilder::buildOneStage(Group group) {
  launchRows(
      group, index(1),
      [&](Int, ThreadRange lanes, IRMapping &mapping) {
        return gather(lanes, {index(0), index(1)}, mapping);
      },
      [&](Int, ValueRange totals, IRMapping &mapping) {
        finish(totals, mapping);
      });
}

void RowKernelBuilder::buildTwoStages(Int parts) {
  SmallVector<OpFoldResult> shape =
      getAsOpFoldResult(Values{space.buildSize(0, {}), parts});
  Values buffers;
  for (const Combiner &combiner : reduction.combiners)
    buffers.push_back(memref::AllocOp::create(*this, shape, combiner.type));
  launchRows(
      Group::Block, parts,
      [&](Int, ThreadRange lanes, IRMapping &mapping) {
        return gather(lanes, getBlocks(Dimension::y), mapping);
      },
      [&](Int row, ValueRange totals, IRMapping &) {
        Value part = make<gpu::BlockIdOp>(Dimension::y);
        for (auto [total, buffer] : llvm::zip(totals, buffers))
          memref::StoreOp::create(*this, total, buffer, Values{row, part});
      });

  auto gatherParts = [&](Int row, ThreadRange lanes, IRMapping &) {
    auto addPart = [&](Int part, ValueRange before) {
      Values sums(before);
      for (auto [combiner, sum, buffer] :
           llvm::zip(reduction.combiners, sums, buffers))
        sum = combiner.apply(
            *this, sum,
            memref::LoadOp::create(*this, buffer, Values{row, part}));
      return sums;
    };
    return buildFor(*this, lanes.first, parts, lanes.step, getIdentities(),
                    addPart);
  };
  launchRows(Group::Block, index(1), gatherParts,
             [&](Int, ValueRange totals, IRMapping &mapping) {
               finish(totals, mapping);
             });
  for (Value buffer : buffers)
    memref::DeallocOp::create(*this, buffer);
}

/// Picks the group size from the length of the rows, and from how many threads
/// it takes to fill the device.
void RowKernelBuilder::build() {
  int64_t length = reduced.getSize(0).value_or(INT64_MAX);
  int64_t perLane = reduced.chooseTile().size();
  int64_t blockTiles = length / (blockSize * perLane);
  if (length < 2 * usualSubgroupSize * perLane)
    return buildOneStage(Group::Cluster);
  if (blockTiles == 0)
    return buildOneStage(Group::Subgroup);

  if (std::optional<int64_t> rows = countRows()) {
    int64_t parts = std::min(enoughBlocks / *rows, blockTiles / 2);
    if (parts > 1)
      return buildTwoStages(index(parts));
    return buildOneStage(*rows < manyRows ? Group::Block : Group::Subgroup);
  }
  Int rows = index(1);
  for (unsigned axis : llvm::seq(space.getNumAxes()))
    rows = rows * space.buildSize(axis, {});
  when(rows.lt(manyRows), [&] {
    if (space.getNumAxes() > 1)
      return buildOneStage(Group::Block);
    buildTwoStages(index(enoughBlocks) / (rows + 1) + 1);
  });
  when(rows.gt(manyRows - 1), [&] { buildOneStage(Group::Subgroup); });
}

bool mapping::buildRowKernels(scf::ParallelOp rows,
                              const Reduction &reduction) {
  RowKernelBuilder builder(rows, reduction);
  if (!builder.isWorthwhile())
    return false;
  builder.build();
  return true;
}
