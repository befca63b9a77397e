// Computes occupancy as the vendors' drivers do, from a core's capacity.

#include "Target/Occupancy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace gpurunner;

/// How often `size`, rounded up to whole granules, fits into `room`.
static int64_t countFits(int64_t room, int64_t size, int64_t granule = 1) {
  return room && size ? room / int64_t(llvm::alignTo(size, granule))
                      : INT32_MAX;
}

std::optional<Occupancy>
gpurunner::findOccupancy(const Target &target, const KernelUsage &usage,
                         int64_t threads, int64_t dynamicWorkgroupBytes) {
  std::optional<CoreCapacity> core = findCoreCapacity(target);
  if (!core || threads <= 0)
    return std::nullopt;
  int64_t subgroups = llvm::divideCeilSigned(threads, target.subgroupSize);
  int64_t perScheduler = std::min(
      countFits(core->registers, usage.registers, core->registerGranule),
      countFits(core->scalarRegisters, usage.scalarRegisters));
  int64_t bytes =
      usage.staticWorkgroupBytes + dynamicWorkgroupBytes + core->reservedBytes;
  // The blocks that each Occupancy::Limit allows.
  std::array allowed = {
      core->subgroups / subgroups,
      subgroups == 1 ? core->smallBlocks : core->blocks,
      perScheduler * CoreCapacity::schedulers / subgroups,
      countFits(core->workgroupBytes, bytes, core->workgroupGranule)};

  Occupancy occupancy;
  occupancy.blocks = std::ranges::min(allowed);
  occupancy.share = double(occupancy.blocks * threads) /
                    double(core->subgroups * target.subgroupSize);
  for (auto [limit, blocks] : llvm::enumerate(allowed))
    if (blocks == occupancy.blocks)
      occupancy.limits.push_back(Occupancy::Limit(limit));
  return occupancy;
}
