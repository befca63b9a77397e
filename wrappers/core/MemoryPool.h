// A stream-ordered caching allocator for one device, in the manner of PyTorch's
// and CuPy's.

#ifndef GPURUNNER_CORE_MEMORYPOOL_H
#define GPURUNNER_CORE_MEMORYPOOL_H

#include "contracts/Device.h"

namespace gpurunner {

/// A block may be freed while work on its stream still uses it, since only
/// later work on that stream gets it again. So neither allocating nor freeing
/// waits for the device, and both can be captured. Thread-safe.
class MemoryPool {
public:
  /// A stream of the caller's, and the result of Device::findCapture() for it.
  /// A graph keeps the blocks of its capture for good.
  struct Lane {
    void *stream = nullptr;
    uint64_t capture = 0;

    auto operator<=>(const Lane &) const = default;
  };

  /// Destroying one makes no call of the driver.
  class Block : public Memory {
  public:
    Block(MemoryPool &pool, std::unique_ptr<Memory> memory, Lane lane,
          size_t bytes);
    ~Block() override;

    const Lane lane;
    /// Set once work on another stream may use it.
    bool isShared = false;

  private:
    MemoryPool &pool;
    std::unique_ptr<Memory> memory;
    size_t bytes;
  };

  /// Nothing else allocates from `device`. The pool outlives its blocks.
  explicit MemoryPool(Device &device) : device(device) {}

  Result<std::unique_ptr<Block>> allocate(size_t bytes, Lane lane);
  /// Gives the free blocks back to the driver, which waits for the device.
  void trim();

private:
  void freeShared();

  Device &device;
  std::mutex mutex;
  /// By lane and size class.
  std::map<std::pair<Lane, size_t>, std::vector<std::unique_ptr<Memory>>> free;
  /// These can only be freed, which waits for all streams, and so is put off.
  std::vector<std::unique_ptr<Memory>> shared;
  size_t sharedBytes = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_MEMORYPOOL_H
