// Builds the launch for a parallel loop whose iterations each run in one
// thread.

#include "Transforms/Input/Mapping/Kernels.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <bit>

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::mapping;
using gpu::Dimension;

/// What every device allows along each axis of a grid.
static constexpr int64_t maxBlocks = 65535;

Int KernelBuilder::countBlocks(unsigned axis, int64_t perBlock) {
  if (axis >= space.getNumAxes())
    return index(1);
  Int blocks = (space.buildSize(axis, {}) + (perBlock - 1)) / perBlock;
  return blocks.eq(0).select(1, blocks.min(maxBlocks));
}

void KernelBuilder::launch(ArrayRef<Value> grid, int64_t x, int64_t y,
                           function_ref<void()> body) {
  Value width = index(x), height = index(y), depth = index(1);
  auto op = gpu::LaunchOp::create(*this, grid[0], grid[1], grid[2], width,
                                  height, depth);
  InsertionGuard guard(*this);
  setInsertionPointToStart(&op.getBody().front());
  body();
  gpu::TerminatorOp::create(*this);
}

void KernelBuilder::buildPointwise() {
  Tile tile = space.chooseTile();
  bool isLine = space.getNumAxes() == 1;
  int64_t x = isLine ? blockSize : usualSubgroupSize;
  if (std::optional<int64_t> size = space.getSize(0))
    x = std::bit_floor<uint64_t>(
        std::clamp<int64_t>(*size / tile.size(), 1, blockSize));
  int64_t y = isLine ? 1 : blockSize / x;

  Values grid = {countBlocks(0, x * tile.size()), countBlocks(1, y),
                 countBlocks(2, 1)};
  launch(grid, x, y, [&] {
    ThreadRange rows = getBlocks(Dimension::y);
    rows = {wrap(rows.first) * y + make<gpu::ThreadIdOp>(Dimension::y),
            wrap(rows.step) * y};
    ThreadRange lanes = {make<gpu::ThreadIdOp>(Dimension::x), index(x)};
    IRMapping mapping;
    space.walkOuter(
        {rows, getBlocks(Dimension::z)}, mapping, {}, [&](ValueRange) {
          return space.walkFirst(tile, lanes, getBlocks(Dimension::x), mapping,
                                 {}, {});
        });
  });
}

void mapping::buildKernels(scf::ParallelOp loop) {
  std::optional<Reduction> reduction = findReduction(loop);
  if (reduction && buildRowKernels(loop, *reduction))
    return loop.erase();
  if (!reduction && llvm::all_of(loop.getUpperBound(), isOneInteger) &&
      !loop.getBody()->getOps<LoopLikeOpInterface>().empty())
    emitWarning(loop.getLoc(), "this runs in one thread of the device, because "
                               "it is not a reduction by one known arith op");
  KernelBuilder(loop).buildPointwise();
  loop.erase();
}
