// Numbers the launch sites, so that a canary can say which one failed.

#include "vulkan/LoopAlarm.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

static std::atomic_ref<uint32_t> getWord(Memory &memory) {
  return std::atomic_ref(*reinterpret_cast<uint32_t *>(memory.address));
}

Result<CanaryArguments> LoopAlarm::arm(const Site *site) {
  std::scoped_lock lock(mutex);
  if (!memory) {
    GPURUNNER_LET(allocated, context.heap.allocate(sizeof(uint32_t),
                                                   MemoryKind::HostShared));
    memory = std::move(allocated);
    getWord(*memory) = 0;
  }
  auto known = std::ranges::find(sites, site);
  if (known == sites.end())
    known = sites.insert(known, site);
  return CanaryArguments{context.heap.find(memory->address)->getDeviceAddress(),
                         uint32_t(known - sites.begin() + 1)};
}

Status LoopAlarm::check() {
  std::scoped_lock lock(mutex);
  uint32_t mark = memory ? getWord(*memory).load() : 0;
  if (!mark)
    return {};
  Failure failure(ExitStatus::Failed,
                  "this lavapipe has cut the kernel's loops short, for it "
                  "allows a thread only 65,535 trips in all; use that of Mesa "
                  "25 or later, or --device cpu");
  // A wild store can reach the word too.
  if (mark <= sites.size() && sites[mark - 1])
    failure.locate(*sites[mark - 1]);
  return failure;
}
