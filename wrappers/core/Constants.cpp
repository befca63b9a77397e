// Uploads each constant at its first use, past all queues.

#include "core/Constants.h"

using namespace gpurunner;

Result<std::unique_ptr<Memory>> Constants::upload(Device &device,
                                                  std::span<const char> bytes) {
  GPURUNNER_LET(
      memory, allocations.obtain(device, bytes.size(), MemoryKind::DeviceOnly));
  GPURUNNER_TRY(device.copyNow(memory->address, bytes.data(), bytes.size()));
  return std::move(memory);
}

void Constants::declare(Range range) {
  if (!range.empty() && !declared.findOverlap(range))
    declared.add({range});
}

Result<char *> Constants::find(Device &device, Range range) {
  Declared *constant = declared.findOverlap(range);
  if (!constant || !constant->range.contains(range) ||
      device.sharesHostMemory())
    return nullptr;
  std::unique_ptr<Memory> &copy = constant->copies[&device];
  if (!copy) {
    GPURUNNER_LET(fresh,
                  upload(device, {constant->range.begin, constant->range.end}));
    copy = std::move(fresh);
  }
  return copy->address + (range.begin - constant->range.begin);
}

Result<char *> Constants::intern(Device &device, std::span<const char> bytes) {
  std::unique_ptr<Memory> &copy =
      interned[{&device, {bytes.begin(), bytes.end()}}];
  if (!copy) {
    GPURUNNER_LET(fresh, upload(device, bytes));
    copy = std::move(fresh);
  }
  return copy->address;
}

void Constants::trimInterned() {
  constexpr size_t maxInterned = 4096;
  if (interned.size() > maxInterned)
    interned.clear();
}
