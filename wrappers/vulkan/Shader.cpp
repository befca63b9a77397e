// Has the driver compile a pipeline for each shape of launch, and keeps what it
// compiled, in memory and on disk.

#include "vulkan/Shader.h"
#include "vulkan/Batch.h"
#include "vulkan/Capabilities.h"
#include "vulkan/Description.h"
#include "vulkan/LoopCanary.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

Status Shader::createStorageLayout() {
  const VkPhysicalDeviceLimits &limits = device.adapter.limits();
  uint32_t limit = std::min({limits.maxPerStageDescriptorStorageBuffers,
                             limits.maxDescriptorSetStorageBuffers,
                             limits.maxPerStageResources,
                             uint32_t(Batch::maxStorageBuffers)});
  if (interface.numStorageBuffers > limit)
    return Failure(ExitStatus::Unavailable,
                   concat("the module has ", interface.numStorageBuffers,
                          " storage buffers, but the device's limit is ",
                          limit));

  std::vector<VkDescriptorSetLayoutBinding> bindings(
      interface.numStorageBuffers);
  for (uint32_t i = 0; i < bindings.size(); ++i)
    bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                   VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = uint32_t(bindings.size()),
      .pBindings = bindings.data()};
  return check(
      storageLayout.create(vkCreateDescriptorSetLayout, device.get(), &info),
      "lay out the module's buffers");
}

Status Shader::initialize() {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char *>(words.data()),
             std::span(words).size_bytes());
  GPURUNNER_LET(found, ShaderInterface::read(words));
  interface = std::move(found);
  GPURUNNER_TRY(checkCapabilities(interface, device.adapter));
  usesCanary = cutsLoopsShort(device.adapter) && addLoopCanary(words);

  VkShaderModuleCreateInfo moduleInfo{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = std::span(words).size_bytes(),
      .pCode = words.data()};
  GPURUNNER_TRY(
      check(module.create(vkCreateShaderModule, device.get(), &moduleInfo),
            "load the module"));

  VkDescriptorSetLayout setLayout = device.getArgumentLayout();
  if (interface.takesStorageBuffers()) {
    GPURUNNER_TRY(createStorageLayout());
    setLayout = storageLayout.get();
  }
  VkPushConstantRange canary{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             sizeof(CanaryArguments)};
  VkPipelineLayoutCreateInfo layoutInfo{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &setLayout,
      .pushConstantRangeCount = usesCanary,
      .pPushConstantRanges = &canary};
  return check(layout.create(vkCreatePipelineLayout, device.get(), &layoutInfo),
               "lay out the module's arguments");
}

Shader::Constants Shader::specialize(const LaunchShape &shape) const {
  if (interface.takesStorageBuffers())
    return {};
  Constants constants{};
  std::ranges::copy(shape.block, &constants[BlockSizeX]);
  if (interface.specializationIds.contains(DynamicWorkgroupBytes))
    constants[DynamicWorkgroupBytes] = shape.dynamicWorkgroupBytes;
  return constants;
}

/// Gives our kernels the subgroups that the target promised them.
static void
requireSubgroups(const Adapter &adapter, const Shader::Constants &constants,
                 VkPipelineShaderStageCreateInfo &stage,
                 VkPipelineShaderStageRequiredSubgroupSizeCreateInfo &size) {
  size.requiredSubgroupSize = adapter.getSubgroupSize();
  if (adapter.choosesSubgroupSize())
    chain(stage, size);
  if (adapter.features.sizeControl.computeFullSubgroups &&
      constants[BlockSizeX] % size.requiredSubgroupSize == 0)
    stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
}

Status Shader::compile(Pipeline &pipeline, const std::string &entryPoint,
                       const Constants &constants, VkPipelineCache cache,
                       VkPipelineCreateFlags flags) {
  VkPipelineShaderStageCreateInfo stage{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
      .module = module.get(),
      .pName = entryPoint.c_str()};

  std::array<VkSpecializationMapEntry, NumSpecializationIds> entries;
  for (uint32_t id = 0; id < entries.size(); ++id)
    entries[id] = {id, uint32_t(id * sizeof(uint32_t)), sizeof(uint32_t)};
  VkSpecializationInfo specialization{entries.size(), entries.data(),
                                      sizeof(constants), constants.data()};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO};
  if (!interface.takesStorageBuffers()) {
    stage.pSpecializationInfo = &specialization;
    requireSubgroups(device.adapter, constants, stage, size);
  }

  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = flags,
      .stage = stage,
      .layout = layout.get()};
  return check(
      pipeline.create(vkCreateComputePipelines, device.get(), cache, 1, &info),
      "compile the kernel");
}

/// Each pipeline has a VkPipelineCache of its own, so that no two processes
/// ever have to merge theirs.
Status Shader::compileThrough(BlobCache &blobs, Pipeline &pipeline,
                              const std::string &entryPoint,
                              const Constants &constants) {
  std::string compiler = device.adapter.identifyCompiler();
  std::string_view values(reinterpret_cast<const char *>(constants.data()),
                          sizeof(constants));
  BlobCache::Key key = {bytes, entryPoint, values, compiler};
  std::optional<std::string> found = blobs.find(key);

  VkPipelineCacheCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
      .initialDataSize = found ? found->size() : 0,
      .pInitialData = found ? found->data() : nullptr};
  Owned<VkPipelineCache, vkDestroyPipelineCache> cache;
  // Whatever goes wrong with a cache is only a miss.
  if (cache.create(vkCreatePipelineCache, device.get(), &info) != VK_SUCCESS)
    return compile(pipeline, entryPoint, constants, nullptr);
  GPURUNNER_TRY(compile(pipeline, entryPoint, constants, cache.get()));

  size_t size = 0;
  if (found || vkGetPipelineCacheData(device.get(), cache.get(), &size,
                                      nullptr) != VK_SUCCESS)
    return {};
  std::string blob(size, '\0');
  if (vkGetPipelineCacheData(device.get(), cache.get(), &size, blob.data()) ==
      VK_SUCCESS)
    blobs.store(key, {blob.data(), size});
  return {};
}

Result<VkPipeline> Shader::getPipeline(const std::string &entryPoint,
                                       const Constants &constants,
                                       BlobCache *cache) {
  Pipeline &pipeline = pipelines[entryPoint][constants];
  if (!pipeline.get())
    GPURUNNER_TRY(cache
                      ? compileThrough(*cache, pipeline, entryPoint, constants)
                      : compile(pipeline, entryPoint, constants, nullptr));
  return pipeline.get();
}

Result<KernelResources> Shader::describe(const std::string &entryPoint,
                                         const Constants &constants) {
  KernelResources resources;
  if (!device.adapter.features.statistics.pipelineExecutableInfo)
    return resources;
  Pipeline pipeline;
  GPURUNNER_TRY(compile(pipeline, entryPoint, constants, nullptr,
                        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR));

  VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr,
                          pipeline.get()};
  uint32_t numExecutables = 0;
  GPURUNNER_TRY(check(vkGetPipelineExecutablePropertiesKHR(
                          device.get(), &whole, &numExecutables, nullptr),
                      "describe the kernel"));
  if (!numExecutables)
    return resources;
  VkPipelineExecutableInfoKHR first{
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline.get()};
  GPURUNNER_LET(
      statistics,
      enumerate("describe the kernel",
                VkPipelineExecutableStatisticKHR{
                    VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR},
                vkGetPipelineExecutableStatisticsKHR, device.get(), &first));

  // Each driver names its own. These are NVIDIA's, and Mesa's for AMD.
  for (const VkPipelineExecutableStatisticKHR &statistic : statistics) {
    std::string_view name = statistic.name;
    if (statistic.format ==
            VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR &&
        (name == "Register Count" || name == "VGPRs"))
      resources.registers = statistic.value.u64;
  }
  return resources;
}
