// Shapes the launches for a loop whose iterations each reduce a row. A team of
// threads reads the row together, and one of them does the rest of the
// iteration. If there are few rows, a first stage gives each to many teams.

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
/// The threads that share a row.
enum class Team { Cluster, Subgroup, Block };

class RowKernelBuilder : KernelBuilder {
public:
  RowKernelBuilder(scf::ParallelOp rows, Reduction found)
      : KernelBuilder(rows), reduction(std::move(found)),
        reduced(*this, reduction.loop) {}

  bool isWorthwhile();
  void build();

private:
  /// Builds one lane's part of the results of a row.
  using Gather = function_ref<Values(Int row, Share lanes, IRMapping &)>;
  /// Builds what one lane does with the results.
  using Finish = function_ref<void(Int row, ValueRange totals, IRMapping &)>;

  std::optional<int64_t> countRows();
  SmallVector<Operation *> findPreparations();
  Values getIdentities();
  Values gather(Share lanes, Share tiles, IRMapping &mapping);
  Values combine(Team team, ValueRange partials);
  void finish(ValueRange totals, IRMapping &mapping);
  void launchRows(Team team, Value parts, Gather gather, Finish finish);
  void buildOneStage(Team team);
  void buildTwoStages(Int parts);

  Reduction reduction;
  Space reduced;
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
SmallVector<Operation *> RowKernelBuilder::findPreparations() {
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

Values RowKernelBuilder::gather(Share lanes, Share tiles, IRMapping &mapping) {
  for (Operation *op : findPreparations())
    clone(*op, mapping);
  return reduced.walkOuter({}, mapping, getIdentities(), [&](ValueRange sums) {
    return reduced.walkFirst(reduced.chooseTile(), lanes, tiles, mapping,
                             reduction.combiners, sums);
  });
}

Values RowKernelBuilder::combine(Team team, ValueRange partials) {
  Values totals;
  for (auto [combiner, partial] : llvm::zip(reduction.combiners, partials)) {
    bool isIndex = combiner.type.isIndex();
    Value value = isIndex ? Value(wrap(partial).toBits(64)) : partial;
    if (team == Team::Block)
      value = gpu::AllReduceOp::create(
          *this, value, getAttr<gpu::AllReduceOperationAttr>(combiner.kind),
          /*uniform=*/true);
    else
      value = gpu::SubgroupReduceOp::create(
          *this, value, combiner.kind, /*uniform=*/true,
          team == Team::Cluster ? std::optional<uint32_t>(clusterSize)
                                : std::nullopt);
    totals.push_back(isIndex ? Value(wrap(value).toIndex()) : value);
  }
  // The lane that finishes may write what the others read, or read what they
  // wrote.
  if (!onlyReads(reduction.loop) ||
      !llvm::all_of(findPreparations(), isMemoryEffectFree))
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

/// With several `parts`, that many teams take each row, along the grid's y.
void RowKernelBuilder::launchRows(Team team, Value parts, Gather gather,
                                  Finish finish) {
  int64_t teamSize = team == Team::Cluster    ? clusterSize
                     : team == Team::Subgroup ? usualSubgroupSize
                                              : blockSize;
  Values grid = {countBlocks(0, blockSize / teamSize),
                 countBlocks(1, 1) * parts, countBlocks(2, 1)};
  launch(grid, blockSize, 1, [&] {
    Int thread = wrap(make<gpu::ThreadIdOp>(Dimension::x));
    Int lanes = team == Team::Subgroup
                    ? wrap(gpu::SubgroupSizeOp::create(*this, IntegerAttr()))
                    : index(teamSize);
    Int lane = thread % lanes, teams = index(blockSize) / lanes;
    Int numRows = space.buildSize(0, {});
    IRMapping mapping;
    // A team that is past the last row still joins the block's barriers.
    auto reduceRows = [&](Int first, ValueRange) {
      Int row = first + thread / lanes, exists = row.lt(numRows);
      space.bind(0, row, mapping);
      Values identities = getIdentities();
      Values partials = buildIf(
          *this, exists, identities,
          [&] { return gather(row, {lane, lanes}, mapping); },
          [&] { return identities; });
      Values totals = combine(team, partials);
      when(exists & lane.eq(0), [&] { finish(row, totals, mapping); });
      return Values();
    };
    Share blocks = getBlocks(Dimension::x);
    space.walkOuter({getBlocks(Dimension::y), getBlocks(Dimension::z)}, mapping,
                    {}, [&](ValueRange) {
                      return buildFor(*this, teams * blocks.first, numRows,
                                      teams * blocks.step, {}, reduceRows);
                    });
  });
}

void RowKernelBuilder::buildOneStage(Team team) {
  launchRows(
      team, index(1),
      [&](Int, Share lanes, IRMapping &mapping) {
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
      Team::Block, parts,
      [&](Int, Share lanes, IRMapping &mapping) {
        return gather(lanes, getBlocks(Dimension::y), mapping);
      },
      [&](Int row, ValueRange totals, IRMapping &) {
        Value part = make<gpu::BlockIdOp>(Dimension::y);
        for (auto [total, buffer] : llvm::zip(totals, buffers))
          memref::StoreOp::create(*this, total, buffer, Values{row, part});
      });

  auto gatherParts = [&](Int row, Share lanes, IRMapping &) {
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
  launchRows(Team::Block, index(1), gatherParts,
             [&](Int, ValueRange totals, IRMapping &mapping) {
               finish(totals, mapping);
             });
  for (Value buffer : buffers)
    memref::DeallocOp::create(*this, buffer);
}

/// The smallest team that has enough to read and still fills the device.
void RowKernelBuilder::build() {
  int64_t length = reduced.getSize(0).value_or(INT64_MAX);
  int64_t perLane = reduced.chooseTile().size();
  int64_t blockTiles = length / (blockSize * perLane);
  if (length < 2 * usualSubgroupSize * perLane)
    return buildOneStage(Team::Cluster);
  if (blockTiles == 0)
    return buildOneStage(Team::Subgroup);

  if (std::optional<int64_t> rows = countRows()) {
    int64_t parts = std::min(enoughBlocks / *rows, blockTiles / 2);
    if (parts > 1)
      return buildTwoStages(index(parts));
    return buildOneStage(*rows < manyRows ? Team::Block : Team::Subgroup);
  }
  Int rows = index(1);
  for (unsigned axis : llvm::seq(space.getNumAxes()))
    rows = rows * space.buildSize(axis, {});
  when(rows.lt(manyRows), [&] {
    if (space.getNumAxes() > 1)
      return buildOneStage(Team::Block);
    buildTwoStages(index(enoughBlocks) / (rows + 1) + 1);
  });
  when(rows.gt(manyRows - 1), [&] { buildOneStage(Team::Subgroup); });
}

bool mapping::buildRowKernels(scf::ParallelOp rows,
                              const Reduction &reduction) {
  RowKernelBuilder builder(rows, reduction);
  if (!builder.isWorthwhile())
    return false;
  builder.build();
  return true;
}
