// Expands `gpu.warp_execute_on_lane_0` with upstream's pattern. Values enter
// and leave the region through workgroup memory, of which each warp gets a
// slice.

#include "IR/LaneEmitter.h"
#include "Transforms/Emulation/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/Transforms/VectorDistribution.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// The op's warp need not be the size of the device's subgroups.
class WarpEmitter : public LaneEmitter {
public:
  WarpEmitter(OpBuilder &position, gpu::WarpExecuteOnLane0Op warp,
              const Target &target)
      : LaneEmitter(warp, target), size(int64_t(warp.getWarpSize())) {
    restoreInsertionPoint(position.saveInsertionPoint());
  }

  Value allocate(Type type) {
    auto vector = dyn_cast<VectorType>(type);
    SmallVector<int64_t> shape =
        vector ? llvm::to_vector(vector.getShape()) : SmallVector<int64_t>{1};
    SmallVector<int64_t> all = shape;
    all.insert(all.begin(), llvm::divideCeilSigned(maxThreadsInBlock(), size));
    Value buffer =
        workgroupBuffer(all, vector ? vector.getElementType() : type);

    SmallVector<OpFoldResult> offsets(all.size(), getIndexAttr(0));
    SmallVector<OpFoldResult> strides(all.size(), getIndexAttr(1));
    offsets.front() = Value((linearThreadId() / size).toIndex());
    all.front() = 1;
    SmallVector<OpFoldResult> sizes = getAsIndexOpFoldResult(getContext(), all);
    MemRefType own = memref::SubViewOp::inferRankReducedResultType(
        shape, cast<MemRefType>(buffer.getType()), offsets, sizes, strides);
    return memref::SubViewOp::create(*this, own, buffer, offsets, sizes,
                                     strides);
  }

  void synchronize() {
    if (subgroupSize % size) {
      gpu::BarrierOp::create(*this);
      return;
    }
    Int first = laneId() & -size;
    syncLanes(firstLanes(i32(size)) << first.toBits(subgroupSize));
  }

private:
  int64_t size;
};
} // namespace

static LogicalResult expandWarpRegions(ModuleOp module, const Target &target) {
  auto regions = collect<gpu::WarpExecuteOnLane0Op>(module);
  if (regions.empty())
    return success();
  // The pattern synchronizes only the values that enter and leave. These
  // barriers order the region's other effects, also across loop iterations.
  for (gpu::WarpExecuteOnLane0Op warp : regions) {
    OpBuilder before(warp), after(warp->getNextNode());
    WarpEmitter(before, warp, target).synchronize();
    WarpEmitter(after, warp, target).synchronize();
  }

  vector::WarpExecuteOnLane0LoweringOptions options;
  options.warpAllocationFn = [&](Location, OpBuilder &builder,
                                 gpu::WarpExecuteOnLane0Op warp, Type type) {
    return WarpEmitter(builder, warp, target).allocate(type);
  };
  options.warpSyncronizationFn = [&](Location, OpBuilder &builder,
                                     gpu::WarpExecuteOnLane0Op warp) {
    WarpEmitter(builder, warp, target).synchronize();
  };
  RewritePatternSet patterns(module.getContext());
  vector::populateWarpExecuteOnLane0OpToScfForPattern(patterns, options);
  walkAndApplyPatterns(module, std::move(patterns));
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDWARPREGIONS
#include "Transforms/Emulation/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandWarpRegions,
                      expandWarpRegions(getOperation(), orDefault(target)))
} // namespace gpurunner
