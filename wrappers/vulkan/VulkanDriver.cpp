// Presents the instance, which runs share, as the Driver of one run.

#include "vulkan/VulkanDriver.h"
#include "vulkan/Description.h"
#include "vulkan/Instance.h"
#include "vulkan/VulkanDevice.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
class VulkanDriver : public Driver {
public:
  VulkanDriver(std::shared_ptr<Instance> instance, BlobCache *cache)
      : instance(std::move(instance)), cache(cache) {}

  int countDevices() const override { return instance->getAdapters().size(); }

  Result<DeviceDescription> describe(int ordinal) override {
    return describeAdapter(instance->getAdapters()[ordinal]);
  }

  Result<std::unique_ptr<Device>> open(int ordinal) override {
    GPURUNNER_LET(context, instance->retainContext(ordinal));
    return createDevice(std::move(context), cache);
  }

  std::mutex &getLock() override { return instance->deviceLock; }

private:
  std::shared_ptr<Instance> instance;
  BlobCache *cache;
};
} // namespace

static Result<std::unique_ptr<Driver>> start(const DriverOptions &options) {
  GPURUNNER_LET(instance, Instance::retain());
  return std::make_unique<VulkanDriver>(std::move(instance), options.cache);
}

/// SPIR-V that uses more of the device's features is better.
static int rank(const Variant &variant, const Target &device) {
  return variant.arch <= device.arch &&
                 std::ranges::includes(device.listCapabilities(), variant.needs)
             ? 1 + int(variant.needs.size())
             : 0;
}

DriverEntry vulkan::getDriverEntry() {
  return {DeviceKind::Vulkan, "vulkan", /*isAutomatic=*/false,
          [](DeviceUse) {},   start,    rank};
}
