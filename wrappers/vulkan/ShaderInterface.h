// What a SPIR-V module expects of the pipelines that are made from it.

#ifndef GPURUNNER_VULKAN_SHADERINTERFACE_H
#define GPURUNNER_VULKAN_SHADERINTERFACE_H

#include "contracts/Status.h"
#include "contracts/Target.h"

#include <map>
#include <set>
#include <span>

namespace gpurunner::vulkan {

struct ShaderInterface {
  struct EntryPoint {
    /// One more than the highest binding of a storage buffer that it uses.
    uint32_t numStorageBuffers = 0;
    /// Set if the module decides that, and not the launch.
    std::optional<Dim3> block;
  };

  static Result<ShaderInterface> read(std::span<const uint32_t> words);

  /// Whether it follows upstream's ABI, and not ours.
  bool takesStorageBuffers() const { return numStorageBuffers != 0; }

  /// The N of SPIR-V 1.N.
  uint32_t minorVersion = 0;
  std::set<uint32_t> capabilities;

  /// One more than the highest binding of a storage buffer.
  uint32_t numStorageBuffers = 0;
  std::map<std::string, EntryPoint> entryPoints;
  std::set<uint32_t> specializationIds;

  size_t globalsBytes = 0;
  /// The globals' first contents, by offset, where they are not zero.
  std::map<size_t, std::string> globalsData;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_SHADERINTERFACE_H
