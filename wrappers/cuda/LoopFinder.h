// Finds where a sequence of launches has become periodic, and records a trip.

#ifndef GPURUNNER_CUDA_LOOPFINDER_H
#define GPURUNNER_CUDA_LOOPFINDER_H

#include "cuda/KernelCall.h"

namespace gpurunner::cuda {

/// Launches on one stream, with no other call of the driver between them.
using Segment = std::vector<SavedCall>;
/// One or more whole trips.
using Loop = std::vector<Segment>;

/// What it finds is a guess, from hashes: the next launches may differ.
class LoopFinder {
public:
  /// On Hopper, a kernel takes 0.85 us in a graph of 32, and 0.81 in any
  /// larger.
  static constexpr size_t maxSegment = 32;
  static constexpr size_t maxPeriod = 1024;

  /// Takes the next launch, which `isApart` if it cannot share a segment with
  /// the one before. Returns nothing, or the loop that is due to start next.
  Loop add(const KernelCall &call, bool isApart);
  /// Ignores the next `count` launches.
  void skip(size_t count) { numToSkip = count; }

private:
  void search();

  /// The hashes of the latest launches. The lowest bit is `isApart`.
  std::vector<uint64_t> history;
  size_t numToSkip = 0;
  size_t numToRecord = 0;
  Loop recorded;
  /// The most launches that its last segment may get.
  size_t room = 0;
};

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_LOOPFINDER_H
