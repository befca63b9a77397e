// What kernels that were compiled for the CPU share with the CPU device.

#ifndef GPURUNNER_CONTRACTS_CPUABI_H
#define GPURUNNER_CONTRACTS_CPUABI_H

#include "contracts/Diagnostic.h"

#include <array>

namespace gpurunner::cpu {

/// What a thread can ask about its place. An axis is added to a name in X.
enum Id : uint8_t {
  ThreadIdX = 0,
  LinearThreadId = 3,
  BlockIdX = 4,
  BlockSizeX = 7,
  GridSizeX = 10,
  ClusterSizeX = 13,
  DynamicBytes = 16,
  NumIds,
};

struct Block {
  /// From BlockIdX on.
  std::array<int64_t, NumIds> ids;
  /// Laid out as gpurunnerLaunch() says.
  const void *arguments;
  char *workgroup;
};

/// Why a thread has stopped.
enum class Wait : uint8_t {
  /// For all the threads of the block that have not ended.
  Barrier,
  /// For the lanes in its mask that have not ended.
  Lanes,
  /// For the lanes that would get here together on a GPU.
  Converge,
  /// For nothing: it is in a loop that only another thread can end.
  Yield,
  Ended,
  /// It has not stopped.
  Ready,
  // Only with `--sanitize`:
  /// Like Lanes, and it orders their memory.
  Sync,
  /// For all the lanes in its mask to come to this very place.
  Collective,
};

struct Thread {
  /// Up to LinearThreadId.
  std::array<int64_t, BlockIdX> ids;
  const Block *block;
  /// A coroutine of LLVM's, which begins with the function that resumes it.
  void *frame;
  uint64_t frameBytes;

  // The thread sets these as it stops.
  Wait wait;
  SiteId site;
  /// Of two places, the one that a thread reaches first has the lower order.
  uint32_t order;
  /// The lanes that it waits for; the device puts those that came in their
  /// place.
  uint64_t lanes;
  /// A hash of what its loop has read from other threads.
  uint64_t observed;
};

/// What an image exports for a kernel. It has one of the two functions.
struct KernelEntry {
  /// Runs all the threads of a block. `spill` is room for `spillBytes`.
  void (*runBlock)(const Block *block, char *workgroup, char *spill);
  /// Runs a thread until it first stops.
  void (*startThread)(Thread *thread);
  /// Dynamic workgroup memory starts there.
  uint64_t workgroupBytes;
  uint64_t spillBytes;
  uint64_t subgroupSize;
};

/// Of workgroup memory and of `spill`.
inline constexpr size_t blockAlignment = 1024;

} // namespace gpurunner::cpu

#endif // GPURUNNER_CONTRACTS_CPUABI_H
