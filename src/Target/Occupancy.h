// What a kernel takes of a GPU's core, and so how many of its blocks fit there.

#ifndef GPURUNNER_TARGET_OCCUPANCY_H
#define GPURUNNER_TARGET_OCCUPANCY_H

#include "contracts/Target.h"

namespace gpurunner {

/// What the machine code of a kernel uses.
struct KernelUsage {
  /// Those of each thread, and those that a subgroup shares.
  int64_t registers = 0, scalarRegisters = 0;
  /// A thread's local memory, and the part that holds arrays and not spills.
  int64_t localBytes = 0, arrayBytes = 0;
  /// The sum of the stores that spill, each counted once.
  int64_t spillBytes = 0;
  /// The lines of the source that spill or reload, as far as they are known.
  std::vector<uint32_t> spillLines;
  int64_t staticWorkgroupBytes = 0;
};

/// What a core has for its resident blocks. Each of its four schedulers has
/// registers of its own. A granule is the unit of allocation.
struct CoreCapacity {
  static constexpr int64_t schedulers = 4;

  int64_t subgroups = 0;
  /// The second is for blocks of just one subgroup.
  int64_t blocks = 0, smallBlocks = 0;
  /// Of a scheduler, for each lane.
  int64_t registers = 0, registerGranule = 0;
  /// Of a scheduler, or 0 if they never run out.
  int64_t scalarRegisters = 0;
  int64_t workgroupBytes = 0, workgroupGranule = 0;
  /// The workgroup memory that the system takes for each block.
  int64_t reservedBytes = 0;
};

/// None unless the table of targets has the architecture's.
std::optional<CoreCapacity> findCoreCapacity(const Target &target);

struct Occupancy {
  enum class Limit : uint8_t { Subgroups, Blocks, Registers, WorkgroupMemory };

  /// The share of the core's threads that the blocks fill.
  double share = 0;
  int64_t blocks = 0;
  /// Whatever leaves no room for another block, in the order of `Limit`.
  std::vector<Limit> limits;
};

/// For blocks of `threads`. None if the core's capacity is not known.
std::optional<Occupancy> findOccupancy(const Target &target,
                                       const KernelUsage &usage,
                                       int64_t threads,
                                       int64_t dynamicWorkgroupBytes);

} // namespace gpurunner

#endif // GPURUNNER_TARGET_OCCUPANCY_H
