// Reads the entry points and the descriptors of a module, in one pass over it.

#include "vulkan/ShaderInterface.h"
#include "contracts/VulkanAbi.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr size_t headerWords = 5;

namespace {
using Id = uint32_t;

struct Reader {
  void read(spv::Op op, std::span<const uint32_t> operands);
  void readDecoration(Id target, uint32_t decoration, uint32_t value);
  void readGlobals(std::string_view text);
  /// One more than the highest binding that `user` reaches.
  uint32_t countBindings(Id user, std::set<Id> &visited);

  ShaderInterface interface;
  std::map<std::string, Id> entryPoints;
  std::map<Id, std::optional<Dim3>> blocks;
  std::map<Id, uint32_t> bindings;
  /// The functions that each function calls, and the variables that it names.
  std::map<Id, std::set<Id>> uses;
  Id function = 0;

  bool hasStorageBuffers = false;
  bool hasBufferBlocks = false;
  bool hasUniforms = false;
  /// Push constants, images, or a second set.
  bool hasOtherResources = false;
};
} // namespace

static std::string_view readString(std::span<const uint32_t> words) {
  const char *text = reinterpret_cast<const char *>(words.data());
  return {text, strnlen(text, words.size_bytes())};
}

void Reader::readGlobals(std::string_view text) {
  const char *end = text.data() + text.size();
  if (text.starts_with(globalsSizePrefix))
    std::from_chars(text.data() + globalsSizePrefix.size(), end,
                    interface.globalsBytes);
  if (!text.starts_with(globalsDataPrefix))
    return;
  size_t offset = 0;
  const char *space =
      std::from_chars(text.data() + globalsDataPrefix.size(), end, offset).ptr;
  std::string &data = interface.globalsData[offset];
  for (const char *digits = space + 1; end - digits >= 2; digits += 2) {
    uint8_t byte = 0;
    std::from_chars(digits, digits + 2, byte, /*base=*/16);
    data.push_back(char(byte));
  }
}

void Reader::readDecoration(Id target, uint32_t decoration, uint32_t value) {
  if (decoration == spv::DecorationBinding)
    bindings[target] = value;
  else if (decoration == spv::DecorationSpecId)
    interface.specializationIds.insert(value);
  hasBufferBlocks |= decoration == spv::DecorationBufferBlock;
  hasOtherResources |= decoration == spv::DecorationDescriptorSet && value != 0;
}

void Reader::read(spv::Op op, std::span<const uint32_t> operands) {
  auto at = [&](size_t i) { return i < operands.size() ? operands[i] : 0; };
  switch (op) {
  case spv::OpCapability:
    interface.capabilities.insert(at(0));
    break;
  case spv::OpExecutionMode:
    if (at(1) == spv::ExecutionModeLocalSize)
      blocks[at(0)] = {at(2), at(3), at(4)};
    break;
  case spv::OpEntryPoint:
    if (at(0) == spv::ExecutionModelGLCompute && operands.size() > 2)
      entryPoints.emplace(readString(operands.subspan(2)), at(1));
    break;
  case spv::OpSourceExtension:
    readGlobals(readString(operands));
    break;
  case spv::OpDecorate:
    readDecoration(at(0), at(1), at(2));
    break;
  case spv::OpVariable:
    hasStorageBuffers |= at(2) == spv::StorageClassStorageBuffer;
    hasUniforms |= at(2) == spv::StorageClassUniform;
    hasOtherResources |= at(2) == spv::StorageClassPushConstant ||
                         at(2) == spv::StorageClassUniformConstant;
    break;
  case spv::OpFunction:
    function = at(1);
    break;
  case spv::OpFunctionCall:
    for (size_t i = 2; i < operands.size(); ++i)
      uses[function].insert(operands[i]);
    break;
  case spv::OpAccessChain:
  case spv::OpInBoundsAccessChain:
  case spv::OpArrayLength:
  case spv::OpLoad:
  case spv::OpStore:
    if (Id pointer = at(op == spv::OpStore ? 0 : 2); bindings.contains(pointer))
      uses[function].insert(pointer);
    break;
  default:
    break;
  }
}

uint32_t Reader::countBindings(Id user, std::set<Id> &visited) {
  if (auto binding = bindings.find(user); binding != bindings.end())
    return binding->second + 1;
  uint32_t count = 0;
  if (visited.insert(user).second)
    for (Id used : uses[user])
      count = std::max(count, countBindings(used, visited));
  return count;
}

Result<ShaderInterface> ShaderInterface::read(std::span<const uint32_t> words) {
  Failure malformed(ExitStatus::Unavailable,
                    "a Vulkan device runs only SPIR-V, and this module was "
                    "compiled to something else");
  if (words.size() < headerWords || words.front() != spv::MagicNumber)
    return malformed;
  Reader reader;
  reader.interface.minorVersion = words[1] >> 8 & 0xff;
  for (words = words.subspan(headerWords); !words.empty();) {
    size_t length = words.front() >> spv::WordCountShift;
    if (!length || length > words.size())
      return malformed;
    reader.read(spv::Op(words.front() & spv::OpCodeMask),
                words.subspan(1, length - 1));
    words = words.subspan(length);
  }

  // Before SPIR-V 1.3, a storage buffer was a uniform with a BufferBlock.
  if (reader.hasOtherResources ||
      (reader.hasStorageBuffers && reader.hasUniforms &&
       !reader.hasBufferBlocks))
    return Failure(ExitStatus::Unavailable,
                   "a SPIR-V module may take only storage buffers, in set 0");
  ShaderInterface &interface = reader.interface;
  if (reader.hasStorageBuffers || reader.hasBufferBlocks)
    for (auto [variable, binding] : reader.bindings)
      interface.numStorageBuffers =
          std::max(interface.numStorageBuffers, binding + 1);
  for (const auto &[name, function] : reader.entryPoints) {
    std::set<Id> visited;
    interface.entryPoints[name] = {interface.takesStorageBuffers()
                                       ? reader.countBindings(function, visited)
                                       : 0,
                                   reader.blocks[function]};
  }
  return std::move(interface);
}
