// Chooses a type of memory, allocates it, and gives it addresses on both sides.

#include "vulkan/DeviceBuffer.h"

#include <sys/mman.h>

using namespace gpurunner;
using namespace gpurunner::vulkan;

/// So that the address of a buffer's end is not that of another's start.
static constexpr size_t paddingBytes = 4;

/// The types of memory that will do, the best first.
static std::vector<uint32_t>
listMemoryTypes(const VkPhysicalDeviceMemoryProperties &memory,
                uint32_t allowedTypes, Placement placement) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                  cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                  shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkMemoryPropertyFlags required =
      placement == Placement::Device ? local : shared;
  VkMemoryPropertyFlags preferred =
      placement == Placement::Host ? cached : local;

  // Of the types that have some flags, Vulkan lists first the one with the
  // fewest others. Those with flags that we do not know need further features.
  std::vector<uint32_t> types;
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    if ((allowedTypes >> type & 1) && (flags & required) == required &&
        !(flags & ~(local | cached | shared)))
      types.push_back(type);
  }
  std::ranges::sort(types, {}, [&](uint32_t type) {
    return std::pair(!(memory.memoryTypes[type].propertyFlags & preferred),
                     type);
  });
  return types;
}

Status DeviceBuffer::allocate(size_t bytes, const VkMemoryRequirements &needs) {
  const VkPhysicalDeviceMemoryProperties &properties = device.adapter.memory;
  VkMemoryAllocateFlagsInfo flags{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                            needs.size};

  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  for (uint32_t type :
       listMemoryTypes(properties, needs.memoryTypeBits, placement)) {
    // Some drivers grant more than there is, and fail only when it is used.
    heap = properties.memoryTypes[type].heapIndex;
    if (needs.size > properties.memoryHeaps[heap].size - device.usedBytes[heap])
      continue;
    info.memoryTypeIndex = type;
    result = memory.create(vkAllocateMemory, device.get(), &info);
    if (result == VK_SUCCESS) {
      heapBytes = needs.size;
      device.usedBytes[heap] += heapBytes;
      return {};
    }
  }
  if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
    return check(result, "allocate memory");
  return Failure(ExitStatus::Failed,
                 concat("the device is out of memory: ", bytes,
                        " bytes are needed, and this process holds ",
                        device.usedBytes[heap], " of ",
                        properties.memoryHeaps[heap].size));
}

Status DeviceBuffer::findHostAddresses(size_t bytes) {
  void *begin = nullptr;
  if (placement == Placement::Device) {
    begin = mmap(nullptr, bytes + paddingBytes, PROT_NONE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (begin == MAP_FAILED)
      return check(VK_ERROR_OUT_OF_HOST_MEMORY, "allocate memory");
  } else {
    GPURUNNER_TRY(check(
        vkMapMemory(device.get(), memory.get(), 0, VK_WHOLE_SIZE, 0, &begin),
        "share memory with the host"));
  }
  range = {static_cast<char *>(begin), static_cast<char *>(begin) + bytes};
  return {};
}

Result<std::unique_ptr<DeviceBuffer>>
DeviceBuffer::create(LogicalDevice &device, size_t bytes, Placement placement) {
  if (bytes > device.adapter.maxBufferBytes)
    return Failure(ExitStatus::Failed,
                   concat("the device is out of memory: ", bytes,
                          " bytes are needed, and its buffers hold at most ",
                          device.adapter.maxBufferBytes));

  std::unique_ptr<DeviceBuffer> made(new DeviceBuffer(device, placement));
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size =
                              std::min<uint64_t>(bytes + paddingBytes,
                                                 device.adapter.maxBufferBytes),
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  GPURUNNER_TRY(check(made->buffer.create(vkCreateBuffer, device.get(), &info),
                      "allocate memory"));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.get(), made->get(), &needs);
  GPURUNNER_TRY(made->allocate(bytes, needs));
  GPURUNNER_TRY(check(
      vkBindBufferMemory(device.get(), made->get(), made->memory.get(), 0),
      "allocate memory"));
  GPURUNNER_TRY(made->findHostAddresses(bytes));

  VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                  nullptr, made->get()};
  made->deviceAddress = vkGetBufferDeviceAddress(device.get(), &query);
  return made;
}

DeviceBuffer::~DeviceBuffer() {
  device.usedBytes[heap] -= heapBytes;
  if (placement == Placement::Device && !range.empty())
    munmap(range.begin, range.size() + paddingBytes);
}
