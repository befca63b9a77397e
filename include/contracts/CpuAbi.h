// The ABI between kernels compiled for the CPU and the CPU device's scheduler.

#ifndef GPURUNNER_CONTRACTS_CPUABI_H
#define GPURUNNER_CONTRACTS_CPUABI_H

#include "contracts/Diagnostic.h"

#include <array>

namespace gpurunner::cpu {

/// Indices into Thread::ids and Block::ids. Y and Z follow each X.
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
  /// Valid from BlockIdX on.
  std::array<int64_t, NumIds> ids;
  /// Laid out as gpurunnerLaunch() says.
  const void *arguments;
  char *workgroup;
};

/// What a suspended thread waits for.
enum class Wait : uint8_t {
  /// For all the threads of the block that have not ended.
  Barrier,
  /// For the lanes in its mask that have not ended.
  Lanes,
  /// For the lanes that would reconverge here on a GPU.
  Converge,
  /// For nothing: the thread is in a spin loop.
  Yield,
  Ended,
  /// The thread is runnable.
  Ready,
  // Only with `--sanitize`:
  /// Like Lanes, and also orders the lanes' memory accesses.
  Sync,
  /// For all the lanes in its mask to reach this same op.
  Collective,
  /// For its turn to make an atomic access, which the schedule decides.
  Preempted,
  // In any mode:
  /// For the end of the call of EmulatorCalls.def that it has just made.
  Blocked,
};

struct Thread {
  std::array<int64_t, BlockIdX> ids;
  const Block *block;
  /// An LLVM coroutine frame, whose first word is the resume function.
  void *frame;
  uint64_t frameBytes;

  // The thread sets these when it suspends.
  Wait wait;
  SiteId site;
  /// The suspension point's position in program order.
  uint32_t order;
  /// The lanes to wait for. On resumption, the lanes that arrived.
  uint64_t lanes;
  /// A hash of the values that its spin loop has loaded.
  uint64_t observed;
};

/// What an image exports for a kernel. It has one of the two functions.
struct KernelEntry {
  /// Runs all the threads of a block. `spill` is room for `spillBytes`.
  void (*runBlock)(const Block *block, char *workgroup, char *spill);
  /// Runs a thread up to its first suspension.
  void (*startThread)(Thread *thread);
  /// The size of static workgroup memory. Dynamic memory follows it.
  uint64_t workgroupBytes;
  uint64_t spillBytes;
  uint64_t subgroupSize;
};

/// The alignment of workgroup memory and of `spill`.
inline constexpr size_t blockAlignment = 1024;

} // namespace gpurunner::cpu

#endif // GPURUNNER_CONTRACTS_CPUABI_H
