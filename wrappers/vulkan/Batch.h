// One command buffer, with the staging memory and descriptors that it uses.

#ifndef GPURUNNER_VULKAN_BATCH_H
#define GPURUNNER_VULKAN_BATCH_H

#include "contracts/Device.h"
#include "vulkan/DeviceBuffer.h"

namespace gpurunner::vulkan {

/// A strided copy between host addresses.
void copyRows(char *to, const char *from, const Rows &rows);

/// A batch is used again once it has run, and its size is bounded.
class Batch {
public:
  static constexpr size_t maxStagingBytes = size_t(4) << 20;
  static constexpr size_t maxStorageBuffers = 4096;

  /// What one op takes of a batch.
  struct Needs {
    size_t argumentBytes = 0;
    size_t stagingBytes = 0;
    size_t storageBuffers = 0;
  };

  explicit Batch(LogicalDevice &device) : device(device) {}
  Status initialize();

  Status begin();
  bool hasRoom(const Needs &needs) const;
  /// Starts an op, for which there is room.
  Status addOp(const Needs &needs);
  /// Makes all the writes so far visible to the host.
  Status end();
  /// Copies staged downloads to the host. Call after the commands have run.
  void completeDownloads();

  VkCommandBuffer getCommands() const { return commands; }
  /// Makes what follows wait for all that came before, in any batch.
  void addBarrier();
  /// Adds its own barrier.
  void addDispatch(VkPipeline pipeline, const Dim3 &grid);

  /// Binds the op's argument bytes, and returns them. They are slow to read.
  char *bindArguments(VkPipelineLayout layout);
  Status bindStorage(VkPipelineLayout layout, VkDescriptorSetLayout setLayout,
                     std::span<const VkDescriptorBufferInfo> buffers);

  VkBuffer getStagingBuffer() const { return staging->get(); }
  /// The op's part of that buffer.
  size_t getStagingOffset() const { return start.stagingBytes; }
  char *getStaging() const {
    return staging->getRange().begin + start.stagingBytes;
  }
  /// Has the op's staging bytes copied to `to` once the commands have run.
  void addDownload(char *to, const Rows &rows) {
    downloads.push_back({to, getStaging(), rows});
  }

private:
  using DescriptorPool = Owned<VkDescriptorPool, vkDestroyDescriptorPool>;

  struct Download {
    char *to;
    const char *from;
    Rows rows;
  };

  Status createPool(DescriptorPool &pool, uint32_t sets,
                    VkDescriptorPoolSize size);
  Result<VkDescriptorSet> allocateSet(const DescriptorPool &pool,
                                      VkDescriptorSetLayout layout);
  Status createArguments();

  LogicalDevice &device;
  // Each of these is made for the first op that needs it.
  std::unique_ptr<DeviceBuffer> arguments, staging;
  DescriptorPool argumentPool, storagePool;
  VkDescriptorSet argumentDescriptor = nullptr;

  Owned<VkCommandPool, vkDestroyCommandPool> commandPool;
  VkCommandBuffer commands = nullptr;

  size_t numOps = 0;
  /// The pipeline of the last dispatch, if no transfer has followed it.
  VkPipeline lastPipeline = nullptr;
  /// What was in use before the last op, and what is now.
  Needs start, used;
  std::vector<Download> downloads;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_BATCH_H
