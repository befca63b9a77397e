// Rewrites SPIR-V to wrap each entry point in a function that calls it and then
// runs the canary loop.

#include "vulkan/LoopCanary.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

using namespace gpurunner::vulkan;
using namespace spv;

using Words = std::vector<uint32_t>;

static constexpr size_t headerWords = 5, versionWord = 1, boundWord = 3;

namespace {
struct Instruction {
  Op op;
  Words operands;
};
using Instructions = std::vector<Instruction>;

class Editor {
public:
  explicit Editor(const Words &words);
  bool has(Op op) { return find(op) != module.end(); }
  void addCanaries();
  Words finish() const;

private:
  Instructions::iterator find(Op op) {
    return std::ranges::find(module, op, &Instruction::op);
  }
  Id createId() { return header[boundWord]++; }
  /// These add to the module's declarations, and return the result.
  Id declareType(Op op, Words operands);
  Id getType(Op op, const Words &operands = {});
  Id declare(Op op, Id type, Words operands);
  void decorate(Op op, Words operands);

  void allowAddresses();
  Id declareArguments();
  Id wrap(Id entryPoint, Id arguments);

  Words header;
  Instructions module;
};
} // namespace

Editor::Editor(const Words &words)
    : header(words.begin(), words.begin() + headerWords) {
  for (auto rest = std::span(words).subspan(headerWords); !rest.empty();) {
    size_t length = rest.front() >> WordCountShift;
    module.push_back({Op(rest.front() & OpCodeMask),
                      {rest.begin() + 1, rest.begin() + length}});
    rest = rest.subspan(length);
  }
}

Words Editor::finish() const {
  Words words = header;
  for (const auto &[op, operands] : module) {
    words.push_back((operands.size() + 1) << WordCountShift | op);
    words.insert(words.end(), operands.begin(), operands.end());
  }
  return words;
}

Id Editor::declareType(Op op, Words operands) {
  Id type = createId();
  operands.insert(operands.begin(), type);
  module.insert(find(OpFunction), {op, std::move(operands)});
  return type;
}

/// Only structs and pointers may be declared twice.
Id Editor::getType(Op op, const Words &operands) {
  for (const Instruction &known : module)
    if (known.op == op &&
        std::ranges::equal(std::span(known.operands).subspan(1), operands))
      return known.operands.front();
  return declareType(op, operands);
}

Id Editor::declare(Op op, Id type, Words operands) {
  Id result = createId();
  operands.insert(operands.begin(), {type, result});
  module.insert(find(OpFunction), {op, std::move(operands)});
  return result;
}

void Editor::decorate(Op op, Words operands) {
  auto firstType = std::ranges::find_if(module, [](const Instruction &one) {
    return one.op >= OpTypeVoid && one.op <= OpTypeForwardPointer;
  });
  module.insert(firstType, {op, std::move(operands)});
}

/// A module may repeat a capability or an extension.
void Editor::allowAddresses() {
  constexpr std::string_view name = "SPV_KHR_physical_storage_buffer";
  Words spelled(name.size() / sizeof(uint32_t) + 1);
  std::memcpy(spelled.data(), name.data(), name.size());
  module.insert(std::ranges::find_if(module,
                                     [](const Instruction &one) {
                                       return one.op != OpCapability;
                                     }),
                {{OpCapability, {CapabilityInt64}},
                 {OpCapability, {CapabilityPhysicalStorageBufferAddresses}},
                 {OpExtension, spelled}});
  find(OpMemoryModel)->operands.front() =
      AddressingModelPhysicalStorageBuffer64;
}

/// The variable that holds the CanaryArguments.
Id Editor::declareArguments() {
  Id word = getType(OpTypeInt, {32, 0});
  Id block =
      declareType(OpTypeStruct, {getType(OpTypeInt, {64, 0}), word, word});
  decorate(OpDecorate, {block, DecorationBlock});
  uint32_t member = 0;
  for (uint32_t offset :
       {offsetof(CanaryArguments, alarm), offsetof(CanaryArguments, mark),
        offsetof(CanaryArguments, trips)})
    decorate(OpMemberDecorate, {block, member++, DecorationOffset, offset});
  return declare(OpVariable,
                 declareType(OpTypePointer, {StorageClassPushConstant, block}),
                 {StorageClassPushConstant});
}

/// Adds this function, and returns it:
///
///     entryPoint();
///     done = 0;
///     while (++done < arguments.trips) {}
///     if (done != arguments.trips)
///       *arguments.alarm = arguments.mark;
Id Editor::wrap(Id entryPoint, Id arguments) {
  Id nothing = getType(OpTypeVoid), boolean = getType(OpTypeBool);
  Id word = getType(OpTypeInt, {32, 0}), wide = getType(OpTypeInt, {64, 0});
  auto number = [&](uint32_t value) {
    return declare(OpConstant, word, {value});
  };
  auto pointer = [&](StorageClass storage, Id pointee) {
    return getType(OpTypePointer, {storage, pointee});
  };

  Instructions body;
  auto perform = [&](Op op, Words operands) {
    body.push_back({op, std::move(operands)});
  };
  auto compute = [&](Op op, Id type, Words operands) {
    operands.insert(operands.begin(), {type, createId()});
    perform(op, std::move(operands));
    return body.back().operands[1];
  };
  auto readArgument = [&](uint32_t member, Id type) {
    return compute(
        OpLoad, type,
        {compute(OpAccessChain, pointer(StorageClassPushConstant, type),
                 {arguments, number(member)})});
  };

  Id head = createId(), test = createId(), latch = createId();
  Id merge = createId(), alarm = createId(), end = createId();
  Id function =
      compute(OpFunction, nothing,
              {FunctionControlMaskNone, getType(OpTypeFunction, {nothing})});
  perform(OpLabel, {createId()});
  Id done = compute(OpVariable, pointer(StorageClassFunction, word),
                    {StorageClassFunction});
  compute(OpFunctionCall, nothing, {entryPoint});
  Id trips = readArgument(2, word);
  perform(OpStore, {done, number(0)});
  perform(OpBranch, {head});

  perform(OpLabel, {head});
  perform(OpLoopMerge, {merge, latch, LoopControlDontUnrollMask});
  perform(OpBranch, {test});
  perform(OpLabel, {test});
  Id next = compute(OpIAdd, word, {compute(OpLoad, word, {done}), number(1)});
  perform(OpStore, {done, next});
  perform(OpBranchConditional,
          {compute(OpULessThan, boolean, {next, trips}), latch, merge});
  perform(OpLabel, {latch});
  perform(OpBranch, {head});

  perform(OpLabel, {merge});
  Id isCut =
      compute(OpINotEqual, boolean, {compute(OpLoad, word, {done}), trips});
  perform(OpSelectionMerge, {end, SelectionControlMaskNone});
  perform(OpBranchConditional, {isCut, alarm, end});
  perform(OpLabel, {alarm});
  Id address =
      compute(OpConvertUToPtr, pointer(StorageClassPhysicalStorageBuffer, word),
              {readArgument(0, wide)});
  perform(OpStore, {address, readArgument(1, word), MemoryAccessAlignedMask,
                    sizeof(uint32_t)});
  perform(OpBranch, {end});
  perform(OpLabel, {end});
  perform(OpReturn, {});
  perform(OpFunctionEnd, {});

  module.insert(module.end(), body.begin(), body.end());
  return function;
}

void Editor::addCanaries() {
  allowAddresses();
  Id arguments = declareArguments();
  std::map<Id, Id> wrappers;
  for (const auto &[op, operands] : module)
    if (op == OpEntryPoint)
      wrappers[operands[1]] = 0;
  for (auto &[entryPoint, wrapper] : wrappers)
    wrapper = wrap(entryPoint, arguments);

  // From SPIR-V 1.4 on, an entry point lists all the variables that it uses.
  bool listsAll = header[versionWord] >= 0x10400;
  for (auto &[op, operands] : module) {
    if (op == OpExecutionMode || op == OpExecutionModeId)
      operands[0] = wrappers[operands[0]];
    if (op != OpEntryPoint)
      continue;
    operands[1] = wrappers[operands[1]];
    if (listsAll)
      operands.push_back(arguments);
  }
}

bool gpurunner::vulkan::addLoopCanary(Words &words) {
  Editor editor(words);
  if (!editor.has(OpLoopMerge) || !editor.has(OpMemoryModel))
    return false;
  editor.addCanaries();
  words = editor.finish();
  return true;
}
