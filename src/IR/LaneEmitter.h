// Builds lane and subgroup ids, lane masks, shuffles and subgroup reductions.

#ifndef GPURUNNER_IR_LANEEMITTER_H
#define GPURUNNER_IR_LANEEMITTER_H

#include "IR/Emitter.h"
#include "contracts/Target.h"

namespace gpurunner {

/// A subgroup is a run of consecutive linear thread ids. Ids are i32, and a
/// mask is an integer with a bit for each lane.
class LaneEmitter : public Emitter {
public:
  LaneEmitter(mlir::Operation *op, const Target &target);

  Int blockSize(unsigned axis);
  Int threadsInBlock();
  Int linearThreadId();
  Int laneId() { return linearThreadId() % subgroupSize; }
  Int subgroupId() { return linearThreadId() / subgroupSize; }
  Int countSubgroups() {
    return (threadsInBlock() + (subgroupSize - 1)) / subgroupSize;
  }
  /// The lanes in this subgroup. A block's last subgroup may be partial.
  Int countLanes();
  /// An upper bound that is known at compile time.
  int64_t maxThreadsInBlock() const;

  Int mask(int64_t bits) {
    return constant(getIntegerType(subgroupSize), bits);
  }
  /// Lanes 0 to `count` - 1, for a `count` of at least 1.
  Int firstLanes(Int count);
  Int laneBit(Int lane) { return mask(1) << lane.toBits(subgroupSize); }
  Int activeLanes();
  void syncLanes(Int lanes);

  /// The `value` of lane `source`. It is a number, or a vector of them.
  mlir::Value shuffle(Int lanes, mlir::Value value, Int source);

  /// Combines `value` over those of `lanes` that are in this lane's cluster,
  /// which has `size` lanes, `stride` apart.
  using Combiner = llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)>;
  mlir::Value reduce(mlir::Value value, Int lanes, int64_t size, int64_t stride,
                     Combiner combine);

  const int64_t subgroupSize;

private:
  /// The block size, if it is a constant.
  llvm::ArrayRef<int32_t> knownBlock;
  int64_t threadLimit;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_LANEEMITTER_H
