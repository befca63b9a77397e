// The iterations of a parallel loop, laid out for threads to walk.

#ifndef GPURUNNER_TRANSFORMS_INPUT_MAPPING_SPACE_H
#define GPURUNNER_TRANSFORMS_INPUT_MAPPING_SPACE_H

#include "Transforms/Input/Mapping/Mapping.h"

#include "mlir/IR/IRMapping.h"

namespace gpurunner::mapping {

/// What a thread takes of the first axis at a time, so that it has several
/// loads in flight: `runs` times `run` adjacent iterations. The same runs of
/// neighbouring threads are adjacent too.
struct Tile {
  int64_t size() const { return run * runs; }

  int64_t run = 1, runs = 1;
};

/// A thread's share of an axis: number `first`, and each `step`th after it.
struct Share {
  mlir::Value first, step;
};

/// Whether a load or a store in `root` moves through adjacent elements as
/// `position` counts up.
bool isContiguous(mlir::Operation *root, mlir::Value position);

/// Dimensions of constant size are joined into one axis, as long as 32 bits can
/// take its positions apart. The first axis is the one along which memory is
/// contiguous. An IRMapping leads from the loop's values to the kernel's.
class Space {
public:
  using Step = llvm::function_ref<Values(mlir::ValueRange carried)>;

  Space(Emitter &emit, mlir::scf::ParallelOp loop);

  unsigned getNumAxes() const { return axes.size(); }
  std::optional<int64_t> getSize(unsigned axis) const {
    return axes[axis].size;
  }
  /// The induction variable that changes fastest.
  mlir::Value getFastest();
  /// Never negative.
  Int buildSize(unsigned axis, const mlir::IRMapping &mapping);
  Tile chooseTile();

  /// Maps the induction variables of `axis` to their values at `position`,
  /// which counts runs of `run` iterations.
  void bind(unsigned axis, Int position, mlir::IRMapping &mapping,
            int64_t run = 1);
  /// Builds loops over all axes but the first, around `step`. An axis without
  /// one of the `shares` is walked whole.
  Values walkOuter(llvm::ArrayRef<Share> shares, mlir::IRMapping &mapping,
                   mlir::ValueRange carried, Step step);
  /// Builds the loop's body for one of `lanes`, which divide each of `tiles` of
  /// the first axis. The body's values are folded into `carried`.
  Values walkFirst(Tile tile, Share lanes, Share tiles,
                   const mlir::IRMapping &mapping,
                   llvm::ArrayRef<Combiner> combiners,
                   mlir::ValueRange carried);

private:
  struct Axis {
    /// The fastest first.
    llvm::SmallVector<unsigned> dimensions;
    std::optional<int64_t> size;
  };

  bool isAligned(int64_t run);
  Values walkOuter(unsigned axis, llvm::ArrayRef<Share> shares,
                   mlir::IRMapping &mapping, mlir::ValueRange carried,
                   Step step);
  Values buildIterations(Tile tile, Int firstRun, mlir::Value lanes,
                         const mlir::IRMapping &mapping,
                         llvm::ArrayRef<Combiner> combiners,
                         mlir::ValueRange carried);

  Emitter &emit;
  mlir::scf::ParallelOp loop;
  /// For each dimension, its trip count if that is a positive constant.
  llvm::SmallVector<std::optional<int64_t>> trips;
  llvm::SmallVector<Axis> axes;
};

/// An scf.for that carries values through `body`.
Values buildFor(Emitter &emit, mlir::Value begin, mlir::Value end,
                mlir::Value step, mlir::ValueRange carried,
                llvm::function_ref<Values(Int, mlir::ValueRange)> body);
/// An scf.if with results of the types of `like`.
Values buildIf(Emitter &emit, mlir::Value condition, mlir::ValueRange like,
               llvm::function_ref<Values()> then,
               llvm::function_ref<Values()> otherwise);

} // namespace gpurunner::mapping

#endif // GPURUNNER_TRANSFORMS_INPUT_MAPPING_SPACE_H
