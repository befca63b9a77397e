// The base of the kernel builders. All kernels use grid-stride loops, so the
// size of the grid affects only speed.

#ifndef GPURUNNER_TRANSFORMS_INPUT_MAPPING_KERNELS_H
#define GPURUNNER_TRANSFORMS_INPUT_MAPPING_KERNELS_H

#include "Transforms/Input/Mapping/IterationSpace.h"

namespace gpurunner::mapping {

inline constexpr int64_t blockSize = 256;
inline constexpr int64_t usualSubgroupSize = 32;

/// Builds, before a parallel loop, the launches that will replace it.
class KernelBuilder : protected Emitter {
public:
  explicit KernelBuilder(mlir::scf::ParallelOp loop)
      : Emitter(loop), loop(loop), space(*this, loop) {}

  void buildPointwise();

protected:
  /// At least 1, and no more than a grid may have.
  Int countBlocks(unsigned axis, int64_t perBlock);
  void launch(llvm::ArrayRef<mlir::Value> grid, int64_t x, int64_t y,
              llvm::function_ref<void()> body);
  ThreadRange getBlocks(mlir::gpu::Dimension axis) {
    return {make<mlir::gpu::BlockIdOp>(axis), make<mlir::gpu::GridDimOp>(axis)};
  }

  mlir::scf::ParallelOp loop;
  IterationSpace space;
};

/// Returns false and builds nothing if one thread per row would be faster.
bool buildRowKernels(mlir::scf::ParallelOp rows, const Reduction &reduction);

} // namespace gpurunner::mapping

#endif // GPURUNNER_TRANSFORMS_INPUT_MAPPING_KERNELS_H
