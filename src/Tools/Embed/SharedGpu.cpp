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
  std::map<std::pair<int32_t, int>, SharedGpu> gpus;
};
} // namespace

Result<SharedGpu *> SharedGpu::get(const FoundDevice &found) {
  int32_t type = getDriver(found.description.target.kind).dlpackType;
  if (!type)
    return nullptr;
  auto &[mutex, gpus] = Registry::get();
  std::scoped_lock lock(mutex);
  if (auto known = gpus.find({type, found.ordinal}); known != gpus.end())
    return &known->second;
  auto callersDevice = found.driver->saveCurrentDevice();
  GPURUNNER_TRY(callersDevice);
  GPURUNNER_LET(device, found.driver->open(found.ordinal));
  return &gpus.try_emplace({type, found.ordinal},
                           dl::Device{type, found.ordinal}, found.driver,
                           std::move(device))
              .first->second;
}

void SharedGpu::trimAll() {
  auto &[mutex, gpus] = Registry::get();
  std::scoped_lock lock(mutex);
  for (auto &[place, gpu] : gpus) {
    auto callersDevice = gpu.driver->saveCurrentDevice();
    gpu.pool.trim();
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
