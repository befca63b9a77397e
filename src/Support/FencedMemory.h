// Host memory for data that a user's kernel may run past.

#ifndef GPURUNNER_SUPPORT_FENCEDMEMORY_H
#define GPURUNNER_SUPPORT_FENCEDMEMORY_H

#include "contracts/Device.h"

namespace gpurunner {

/// Zeros between pages that cannot be touched. A kernel that runs far off their
/// end faults at its own line, and does not damage the runner's heap.
class FencedMemory : public Memory {
public:
  /// What GPU allocators give. As with them, an access just past the end harms
  /// nothing.
  static constexpr size_t alignment = 256;

  /// Pages cost nothing until they are touched.
  static Result<std::unique_ptr<Memory>> allocate(size_t bytes);

  FencedMemory(char *address, std::span<char> mapping)
      : Memory(address), mapping(mapping) {}
  ~FencedMemory() override;

private:
  std::span<char> mapping;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_FENCEDMEMORY_H
