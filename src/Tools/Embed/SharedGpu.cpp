// Opens each GPU once more for the process, and keeps it open.

#include "Tools/Embed/SharedGpu.h"

using namespace gpurunner;

namespace {
struct Registry {
  static Registry &get() {
    // Never destroyed, since the drivers may be unloaded first.
    static auto *registry = new Registry;
    return *registry;
  }

  std::mutex mutex;
  std::map<DeviceKind, std::shared_ptr<Driver>> drivers;
  /// Null for one that has failed to open.
  std::map<std::pair<DeviceKind, int>, std::unique_ptr<SharedGpu>> gpus;
};
} // namespace

void SharedGpu::keepDriver(const FoundDevice &found) {
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  registry.drivers.try_emplace(found.description.target.kind, found.driver);
}

Result<SharedGpu *> SharedGpu::get(const FoundDevice &found) {
  DeviceKind kind = found.description.target.kind;
  if (isHost(kind))
    return nullptr;
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  std::unique_ptr<SharedGpu> &gpu = registry.gpus[{kind, found.ordinal}];
  if (!gpu) {
    auto callersDevice = found.driver->saveCurrentDevice();
    GPURUNNER_TRY(callersDevice);
    GPURUNNER_LET(device, found.driver->open(found.ordinal));
    gpu = std::make_unique<SharedGpu>(
        dl::Device{getDriver(kind).dlpackType, found.ordinal}, found.driver,
        std::move(device));
  }
  return gpu->place.type ? gpu.get() : nullptr;
}

void SharedGpu::trimAll() {
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  for (const auto &[place, gpu] : registry.gpus) {
    if (!gpu)
      continue;
    auto callersDevice = gpu->driver->saveCurrentDevice();
    gpu->pool.trim();
  }
}

Status SharedGpu::onStream(void *stream,
                           llvm::function_ref<Status(Queue &)> body) {
  auto callersDevice = driver->saveCurrentDevice();
  GPURUNNER_TRY(callersDevice);
  GPURUNNER_LET(queue, device->wrapStream(stream));
  return body(*queue);
}

Result<std::unique_ptr<MemoryPool::Block>>
SharedGpu::clone(const char *from, size_t bytes, void *stream) {
  std::unique_ptr<MemoryPool::Block> copy;
  GPURUNNER_TRY(onStream(stream, [&](Queue &queue) -> Status {
    GPURUNNER_LET(capture, device->findCapture(stream));
    GPURUNNER_LET(block, pool.allocate(bytes, {stream, capture}));
    copy = std::move(block);
    return bytes ? queue.copy(copy->address, from, {int64_t(bytes)}) : Status();
  }));
  return copy;
}

Status SharedGpu::fetch(char *to, const char *from, size_t bytes,
                        void *stream) {
  return onStream(stream, [&](Queue &queue) -> Status {
    if (bytes)
      GPURUNNER_TRY(queue.copy(to, from, {int64_t(bytes)}));
    return queue.drain();
  });
}

Result<bool> SharedGpu::order(void *earlier, void *later) {
  bool isOrdered = false;
  GPURUNNER_TRY(onStream(earlier, [&](Queue &first) -> Status {
    GPURUNNER_LET(before, device->findCapture(earlier));
    GPURUNNER_LET(after, device->findCapture(later));
    isOrdered = before || !after;
    return onStream(later, [&](Queue &second) {
      return isOrdered ? second.follow(first) : Status();
    });
  }));
  return isOrdered;
}

Status SharedGpu::callAfter(void *stream, std::function<void()> task) {
  return onStream(stream, [&](Queue &queue) -> Status {
    GPURUNNER_LET(capture, device->findCapture(stream));
    if (capture)
      return {};
    return queue.call([task = std::move(task)] {
      task();
      return Status();
    });
  });
}
