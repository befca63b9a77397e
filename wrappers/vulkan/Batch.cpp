// Bump-allocates a batch's memory and descriptors, and resets them on reuse.

#include "vulkan/Batch.h"
#include "contracts/VulkanAbi.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::vulkan;

/// Enough to make the cost of a submission vanish, and few enough to keep the
/// device busy while the next batch is written.
static constexpr size_t maxOps = 256;
static constexpr size_t maxArgumentBytes = size_t(128) << 10;
static constexpr size_t stagingAlignment = 64;

namespace {
/// One side of a barrier.
struct BarrierScope {
  VkPipelineStageFlags stages;
  VkAccessFlags reads, writes;
};
} // namespace

static constexpr BarrierScope host{VK_PIPELINE_STAGE_HOST_BIT,
                                   VK_ACCESS_HOST_READ_BIT,
                                   VK_ACCESS_HOST_WRITE_BIT};
static constexpr BarrierScope kernels{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                      VK_ACCESS_SHADER_READ_BIT,
                                      VK_ACCESS_SHADER_WRITE_BIT};
static constexpr BarrierScope allCommands{
    kernels.stages | VK_PIPELINE_STAGE_TRANSFER_BIT,
    kernels.reads | VK_ACCESS_TRANSFER_READ_BIT,
    kernels.writes | VK_ACCESS_TRANSFER_WRITE_BIT};

void vulkan::copyRows(char *to, const char *from, const Rows &rows) {
  for (int64_t row = 0; row < rows.count; ++row)
    std::memcpy(to + row * rows.toPitch, from + row * rows.fromPitch,
                rows.bytes);
}

Status Batch::initialize() {
  VkCommandPoolCreateInfo poolInfo{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
      .queueFamilyIndex = device.adapter.queueFamily};
  GPURUNNER_TRY(
      check(commandPool.create(vkCreateCommandPool, device.get(), &poolInfo),
            "make a command pool"));
  VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = commandPool.get(),
      .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
      .commandBufferCount = 1};
  return check(vkAllocateCommandBuffers(device.get(), &info, &commands),
               "make a command buffer");
}

Status Batch::createPool(DescriptorPool &pool, uint32_t sets,
                         VkDescriptorPoolSize size) {
  VkDescriptorPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = sets,
      .poolSizeCount = 1,
      .pPoolSizes = &size};
  return check(pool.create(vkCreateDescriptorPool, device.get(), &info),
               "make a descriptor pool");
}

Result<VkDescriptorSet> Batch::allocateSet(const DescriptorPool &pool,
                                           VkDescriptorSetLayout layout) {
  VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = pool.get(),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  GPURUNNER_TRY(check(vkAllocateDescriptorSets(device.get(), &info, &set),
                      "make a descriptor set"));
  return set;
}

Status Batch::createArguments() {
  constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  // The descriptor's whole range must fit behind the offset of any launch.
  GPURUNNER_LET(buffer,
                DeviceBuffer::create(device, maxArgumentBytes + maxUniformBytes,
                                     Placement::NearDevice));
  GPURUNNER_TRY(createPool(argumentPool, 1, {type, 1}));
  GPURUNNER_LET(set, allocateSet(argumentPool, device.getArgumentLayout()));
  VkDescriptorBufferInfo window{buffer->get(), 0, maxUniformBytes};
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = set,
                             .dstBinding = argumentBinding,
                             .descriptorCount = 1,
                             .descriptorType = type,
                             .pBufferInfo = &window};
  vkUpdateDescriptorSets(device.get(), 1, &write, 0, nullptr);
  arguments = std::move(buffer);
  argumentDescriptor = set;
  return {};
}

Status Batch::begin() {
  GPURUNNER_TRY(check(vkResetCommandPool(device.get(), commandPool.get(), 0),
                      "reuse a command buffer"));
  if (used.storageBuffers)
    vkResetDescriptorPool(device.get(), storagePool.get(), 0);
  numOps = 0;
  lastPipeline = nullptr;
  used = {};
  VkCommandBufferBeginInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return check(vkBeginCommandBuffer(commands, &info), "record commands");
}

bool Batch::hasRoom(const Needs &needs) const {
  return numOps < maxOps &&
         used.argumentBytes + needs.argumentBytes <= maxArgumentBytes &&
         used.stagingBytes + needs.stagingBytes <= maxStagingBytes &&
         used.storageBuffers + needs.storageBuffers <= maxStorageBuffers;
}

Status Batch::addOp(const Needs &needs) {
  if (needs.argumentBytes && !arguments)
    GPURUNNER_TRY(createArguments());
  if (needs.stagingBytes && !staging) {
    GPURUNNER_LET(
        buffer, DeviceBuffer::create(device, maxStagingBytes, Placement::Host));
    staging = std::move(buffer);
  }
  if (needs.storageBuffers && !storagePool.get())
    GPURUNNER_TRY(
        createPool(storagePool, maxOps,
                   {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, maxStorageBuffers}));

  ++numOps;
  start = used;
  used.argumentBytes +=
      alignUp(needs.argumentBytes,
              device.adapter.limits().minUniformBufferOffsetAlignment);
  used.stagingBytes += alignUp(needs.stagingBytes, stagingAlignment);
  used.storageBuffers += needs.storageBuffers;
  return {};
}

static void recordBarrier(VkCommandBuffer commands, BarrierScope before,
                          BarrierScope after) {
  VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                          before.writes, after.reads | after.writes};
  vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
}

void Batch::addBarrier() {
  recordBarrier(commands, allCommands, allCommands);
  lastPipeline = nullptr;
}

void Batch::addDispatch(VkPipeline pipeline, const Dim3 &grid) {
  // Between dispatches, a compute-only barrier is enough.
  if (lastPipeline)
    recordBarrier(commands, kernels, kernels);
  else
    addBarrier();
  if (std::exchange(lastPipeline, pipeline) != pipeline)
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdDispatch(commands, grid[0], grid[1], grid[2]);
}

Status Batch::end() {
  recordBarrier(commands, allCommands, host);
  return check(vkEndCommandBuffer(commands), "record commands");
}

void Batch::completeDownloads() {
  for (const Download &download : downloads)
    copyRows(download.to, download.from, download.rows);
  downloads.clear();
}

char *Batch::bindArguments(VkPipelineLayout layout) {
  uint32_t offset = start.argumentBytes;
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout,
                          argumentSet, 1, &argumentDescriptor, 1, &offset);
  return arguments->getRange().begin + offset;
}

Status Batch::bindStorage(VkPipelineLayout layout,
                          VkDescriptorSetLayout setLayout,
                          std::span<const VkDescriptorBufferInfo> buffers) {
  GPURUNNER_LET(set, allocateSet(storagePool, setLayout));
  // A write that runs past its binding goes on into the next ones.
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = set,
                             .descriptorCount = uint32_t(buffers.size()),
                             .descriptorType =
                                 VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                             .pBufferInfo = buffers.data()};
  if (!buffers.empty())
    vkUpdateDescriptorSets(device.get(), 1, &write, 0, nullptr);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          1, &set, 0, nullptr);
  return {};
}
