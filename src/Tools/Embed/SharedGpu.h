// A GPU whose memory and streams the caller's libraries use too.

#ifndef GPURUNNER_TOOLS_EMBED_SHAREDGPU_H
#define GPURUNNER_TOOLS_EMBED_SHAREDGPU_H

#include "Tools/Embed/DLPack.h"
#include "core/MemoryPool.h"
#include "loader/Drivers.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpurunner {

/// Lasts as long as the process, since arrays outlive the programs that made
/// them. Thread-safe. Each call leaves the thread's current device as it was.
class SharedGpu {
public:
  /// Keeps a driver loaded for good. NVIDIA's for Vulkan can be loaded only a
  /// few dozen times in one process.
  static void keepDriver(const FoundDevice &found);
  /// Null for a kind of device that shares nothing. A GPU stays open anyway.
  static Result<SharedGpu *> get(const FoundDevice &found);
  /// Has each pool give its free memory back.
  static void trimAll();

  SharedGpu(dl::Device place, std::shared_ptr<Driver> driver,
            std::unique_ptr<Device> device)
      : place(place), driver(std::move(driver)), device(std::move(device)) {}

  MemoryPool &getPool() { return pool; }
  /// Allocates a block, and enqueues a copy into it from the device's memory.
  Result<std::unique_ptr<MemoryPool::Block>> clone(const char *from,
                                                   size_t bytes, void *stream);
  /// Copies to the host, after the work that is on `stream`.
  Status fetch(char *to, const char *from, size_t bytes, void *stream);
  /// Makes `later` wait for the work that is now on `earlier`. A graph cannot
  /// wait for work outside it, so this returns false if only `later` is being
  /// captured.
  Result<bool> order(void *earlier, void *later);
  /// Has a thread of the driver's call `task` after the work that is now on
  /// `stream`. If that is being captured, the work never ends.
  Status callAfter(void *stream, std::function<void()> task);

  const dl::Device place;

private:
  Status onStream(void *stream, llvm::function_ref<Status(Queue &)> body);

  std::shared_ptr<Driver> driver;
  std::unique_ptr<Device> device;
  MemoryPool pool{*device};
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_SHAREDGPU_H
