// Host memory for data that a user's kernel may run past.

#ifndef GPURUNNER_SUPPORT_FENCEDMEMORY_H
#define GPURUNNER_SUPPORT_FENCEDMEMORY_H

#include "contracts/Device.h"

namespace gpurunner {

/// Zeroed memory between guard pages, so that a kernel that overruns it faults
/// instead of corrupting the runner's heap.
class FencedMemory : public Memory {
public:
  /// The alignment of GPU allocators. As there, an access just past the end
  /// hits padding.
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
