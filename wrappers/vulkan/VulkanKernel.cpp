// Passes a launch's arguments to a kernel, by our ABI or by upstream's.

#include "vulkan/VulkanKernel.h"
#include "core/LaunchCheck.h"
#include "vulkan/Description.h"
#include "vulkan/Transfers.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::vulkan;

VulkanModule::VulkanModule(Context &context, MessageBuffer &messages,
                           LoopAlarm &alarm, BlobCache *cache)
    : context(context), messages(messages), alarm(alarm), cache(cache),
      limits(describeLimits(context.device.adapter)) {}

// This may be the last owner of pipelines that are still running.
VulkanModule::~VulkanModule() { context.timeline.settle(); }

Status VulkanModule::createGlobals() {
  const ShaderInterface &interface = shader->getInterface();
  GPURUNNER_LET(memory, context.heap.allocate(interface.globalsBytes,
                                              MemoryKind::DeviceOnly));
  globals = std::move(memory);
  header.globals = context.heap.find(globals->address)->getDeviceAddress();
  GPURUNNER_TRY(fill(context, globals->address, std::array<std::byte, 1>{},
                     {int64_t(interface.globalsBytes)}));
  for (const auto &[offset, data] : interface.globalsData) {
    if (offset > interface.globalsBytes ||
        data.size() > interface.globalsBytes - offset)
      return Failure(ExitStatus::Rejected,
                     "the module's data overflows its globals");
    GPURUNNER_TRY(copy(context, globals->address + offset, data.data(),
                       {int64_t(data.size())}));
  }
  return {};
}

Status VulkanModule::initialize(const DeviceImage &image, Console &console) {
  GPURUNNER_LET(loaded, context.loadShader(image.bytes));
  shader = std::move(loaded);
  if (shader->getInterface().globalsBytes)
    GPURUNNER_TRY(createGlobals());
  mayPrint = std::ranges::count(image.messages, DeviceMessage::Kind::Print,
                                &DeviceMessage::kind);
  sender = {&image, &console};
  if (image.messages.empty())
    return {};
  GPURUNNER_LET(ranges, context.heap.publishAddresses());
  header.addressRanges = ranges;
  return messages.connect(header);
}

Result<std::unique_ptr<Kernel>> VulkanModule::load(const KernelInfo &info) {
  const auto &entryPoints = shader->getInterface().entryPoints;
  auto found = entryPoints.find(info.symbol);
  if (found == entryPoints.end())
    return Failure(ExitStatus::Failed,
                   concat("the module has no GLCompute entry point for the "
                          "kernel '",
                          info.name, "'"));
  return std::make_unique<VulkanKernel>(*this, info, found->second);
}

/// The launch was checked against its compilation target, which may differ from
/// this device. Vulkan does not report a launch that exceeds a limit.
Status VulkanKernel::checkShape(LaunchShape shape) const {
  shape.block = entryPoint.block.value_or(shape.block);
  return checkLaunch(shape, info, module.limits);
}

Result<KernelResources> VulkanKernel::describe(const LaunchShape &shape) {
  GPURUNNER_TRY(checkShape(shape));
  return module.shader->describe(info.symbol, module.shader->specialize(shape));
}

static Result<Place> locate(Heap &heap, const char *address) {
  if (std::optional<Place> place = heap.find(address))
    return *place;
  return Failure(ExitStatus::Failed,
                 "a buffer of this launch is on another device");
}

/// Copies the arguments to `to`, with the device's addresses in their memrefs.
static Status translateArguments(Heap &heap, const Launch &launch, char *to) {
  std::ranges::copy(launch.arguments, reinterpret_cast<std::byte *>(to));
  for (const Buffer &buffer : launch.buffers) {
    // With an offset, the pointers of a view may lie outside its mirror.
    Range range = Range::of(buffer);
    if (range.empty())
      continue;
    GPURUNNER_LET(place, locate(heap, range.begin));
    VkDeviceAddress aligned =
        place.getDeviceAddress() + (buffer.header->aligned - range.begin);
    std::memcpy(to + (reinterpret_cast<std::byte *>(&buffer.header->aligned) -
                      launch.arguments.data()),
                &aligned, sizeof(aligned));
  }
  return {};
}

void VulkanKernel::dispatch(Batch &batch, VkPipeline pipeline,
                            const Launch &launch) {
  if (canary)
    vkCmdPushConstants(batch.getCommands(), module.shader->getLayout(),
                       VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(*canary),
                       &*canary);
  batch.addDispatch(pipeline, launch.shape.grid);
}

Status VulkanKernel::launchWithAddresses(VkPipeline pipeline,
                                         const Launch &launch) {
  size_t bytes = sizeof(LaunchHeader) + launch.arguments.size();
  if (bytes > maxUniformBytes)
    return Failure(ExitStatus::Unavailable,
                   concat("the kernel's arguments take ",
                          launch.arguments.size(),
                          " bytes, but the device's limit is ",
                          maxUniformBytes - sizeof(LaunchHeader)));
  Context &context = module.context;
  auto write = [&](Batch &batch) -> Status {
    char *uniforms = batch.bindArguments(module.shader->getLayout());
    std::memcpy(uniforms, &module.header, sizeof(LaunchHeader));
    GPURUNNER_TRY(translateArguments(context.heap, launch,
                                     uniforms + sizeof(LaunchHeader)));
    dispatch(batch, pipeline, launch);
    return {};
  };
  return context.timeline.record({.argumentBytes = bytes}, write);
}

namespace {
/// Binds a launch's memrefs as storage buffers. One that is misaligned for a
/// descriptor goes through a bounce buffer.
struct StorageBuffers {
  struct BounceBuffer {
    Range range;
    bool isWritten;
    std::unique_ptr<Memory> memory;
  };

  Status add(const Buffer &buffer);
  Status copyBack();

  Context &context;
  std::vector<VkDescriptorBufferInfo> descriptors;
  std::vector<BounceBuffer> bounceBuffers;
};
} // namespace

Status StorageBuffers::add(const Buffer &buffer) {
  const VkPhysicalDeviceLimits &limits = context.device.adapter.limits();
  Range range = Range::of(buffer);
  // Upstream reads narrow elements as parts of 32-bit words.
  size_t bytes = alignUp(std::max<size_t>(range.size(), 1), sizeof(uint32_t));
  if (bytes > limits.maxStorageBufferRange)
    return Failure(ExitStatus::Unavailable,
                   concat("a storage buffer has ", range.size(),
                          " bytes, but the device's limit is ",
                          limits.maxStorageBufferRange));

  std::optional<Place> place;
  if (!range.empty()) {
    GPURUNNER_LET(own, locate(context.heap, range.begin));
    place = own;
  }
  if (!place || place->bytesLeft < bytes ||
      place->offset % limits.minStorageBufferOffsetAlignment) {
    GPURUNNER_LET(memory, context.heap.allocate(bytes, MemoryKind::DeviceOnly));
    GPURUNNER_TRY(
        copy(context, memory->address, range.begin, {int64_t(range.size())}));
    place = context.heap.find(memory->address);
    bounceBuffers.push_back({range, buffer.isWritten != 0, std::move(memory)});
  }
  descriptors.push_back({place->buffer->get(), place->offset, bytes});
  return {};
}

Status StorageBuffers::copyBack() {
  for (const auto &[range, isWritten, memory] : bounceBuffers)
    if (isWritten)
      GPURUNNER_TRY(
          copy(context, range.begin, memory->address, {int64_t(range.size())}));
  return {};
}

Status VulkanKernel::launchWithDescriptors(VkPipeline pipeline,
                                           const Launch &launch) {
  const Shader &shader = *module.shader;
  const ShaderInterface &interface = shader.getInterface();
  if (size_t used = entryPoint.numStorageBuffers; used > launch.buffers.size())
    return Failure(ExitStatus::Failed,
                   concat("the kernel uses the storage buffer at binding ",
                          used - 1, ", but the launch has only ",
                          launch.buffers.size(), " memrefs"));

  StorageBuffers buffers{module.context};
  for (const Buffer &buffer : launch.buffers.first(std::min<size_t>(
           launch.buffers.size(), interface.numStorageBuffers)))
    GPURUNNER_TRY(buffers.add(buffer));
  auto write = [&](Batch &batch) -> Status {
    GPURUNNER_TRY(batch.bindStorage(
        shader.getLayout(), shader.getStorageLayout(), buffers.descriptors));
    dispatch(batch, pipeline, launch);
    return {};
  };
  GPURUNNER_TRY(module.context.timeline.record(
      {.storageBuffers = interface.numStorageBuffers}, write));
  return buffers.copyBack();
}

Status VulkanKernel::launch(const Launch &launch) {
  if (launch.argumentPointers)
    return Failure(ExitStatus::Unavailable,
                   "a Vulkan device cannot run launches that are lowered to "
                   "calls already; keep them as gpu.launch_func");
  GPURUNNER_TRY(checkShape(launch.shape));
  Shader &shader = *module.shader;
  GPURUNNER_LET(pipeline,
                shader.getPipeline(info.symbol, shader.specialize(launch.shape),
                                   module.cache));
  if (shader.hasCanary()) {
    GPURUNNER_LET(armed, module.alarm.arm(launch.site));
    canary = armed;
  }
  if (shader.getInterface().takesStorageBuffers())
    return launchWithDescriptors(pipeline, launch);
  auto record = [&] { return launchWithAddresses(pipeline, launch); };
  return module.header.messages
             ? module.messages.post(module.sender, module.mayPrint,
                                    module.header, std::ref(record))
             : record();
}
