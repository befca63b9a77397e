// Presents a context, which runs share, as the Device of one run.

#include "vulkan/VulkanDevice.h"
#include "vulkan/Transfers.h"
#include "vulkan/VulkanKernel.h"
#include "vulkan/VulkanQueue.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
class VulkanDevice : public Device {
public:
  VulkanDevice(std::shared_ptr<Context> context, BlobCache *cache)
      : context(std::move(context)), cache(cache), messages(*this->context) {}

  Result<std::unique_ptr<Memory>> allocate(size_t bytes,
                                           MemoryKind kind) override {
    return context->heap.allocate(bytes, kind);
  }

  // Vulkan imports only whole pages, and not on every device.
  bool canMap() const override { return false; }
  Result<std::unique_ptr<Memory>> map(char *, size_t) override {
    return Failure(ExitStatus::Unavailable,
                   "a Vulkan device cannot use the host's memory in place");
  }
  bool canReach(const void *) override { return false; }

  Status copyNow(char *to, const char *from, size_t bytes) override {
    GPURUNNER_TRY(copy(*context, to, from, {int64_t(bytes)}));
    // Only later commands can look at device-only memory, so an upload to it is
    // as good as done.
    std::optional<Place> target = context->heap.find(to);
    if (target && target->buffer->getPlacement() == Placement::Device &&
        !context->heap.find(from))
      return {};
    return context->timeline.finish();
  }

  Result<std::unique_ptr<Queue>> createQueue(QueueKind) override {
    return vulkan::createQueue(*context, messages, alarm);
  }

  Result<std::unique_ptr<Module>> load(const DeviceImage &image,
                                       Console &console) override {
    auto module =
        std::make_unique<VulkanModule>(*context, messages, alarm, cache);
    GPURUNNER_TRY(module->initialize(image, console));
    return module;
  }

  void flushMessages() override { messages.flush(); }

private:
  std::shared_ptr<Context> context;
  BlobCache *cache;
  MessageBuffer messages;
  LoopAlarm alarm{*context};
};
} // namespace

std::unique_ptr<Device> vulkan::createDevice(std::shared_ptr<Context> context,
                                             BlobCache *cache) {
  return std::make_unique<VulkanDevice>(std::move(context), cache);
}
