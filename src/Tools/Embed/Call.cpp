// Packs arguments as HostCode::entrySymbol takes them. Compiled code trusts its
// types, so whatever disagrees with them is refused here.

#include "Tools/Embed/Call.h"
#include "Support/Signatures.h"
#include "Tools/Embed/DataTypes.h"
#include "core/Descriptors.h"

#include "llvm/ADT/StringExtras.h"

using namespace gpurunner;

static constexpr size_t shapeWords = sizeof(LaunchShape) / sizeof(uint64_t);

/// Returns the number of words.
static size_t layOut(llvm::ArrayRef<ValueType> types,
                     std::vector<Function::Slot> &slots) {
  size_t word = 0;
  for (const ValueType &type : types) {
    slots.push_back({&type, *ElementType::parse(type.element), word});
    word += countWords(type);
  }
  return word;
}

Function::Function(const CompiledProgram &program, size_t index, SharedGpu *gpu)
    : program(program), index(index), callable(program.callables[index]),
      gpu(gpu) {
  shapeWord = layOut(callable.signature.arguments, arguments);
  numWords = std::max(shapeWord + (isKernel() ? shapeWords : 0),
                      layOut(callable.signature.results, results));
}

std::string Function::describe() const {
  const Signature &signature = callable.signature;
  std::vector<std::string> given, returned;
  for (auto [type, use] : llvm::zip(signature.arguments, callable.uses))
    given.push_back((use.name.empty() ? "" : use.name + ": ") +
                    formatType(type));
  for (const ValueType &type : signature.results)
    returned.push_back(formatType(type));
  return concat("@", signature.name, "(", llvm::join(given, ", "), ")",
                returned.empty() ? "" : " -> ", llvm::join(returned, ", "));
}

Failure Function::refuse(std::string text) const {
  return {ExitStatus::Rejected, std::move(text), getSite()};
}

Failure Function::refuse(size_t index, const std::string &text) const {
  std::string slot = concat("arg", index);
  const std::string &name = callable.uses[index].name;
  if (!name.empty() && name != "%" + slot)
    slot += concat(" (", name, ")");
  return refuse(concat(slot, " of @", callable.signature.name, " ", text));
}

Status Call::checkCount(size_t numArguments) const {
  size_t wanted = function.arguments.size();
  if (numArguments == wanted)
    return {};
  std::string count =
      concat(function.describe(), " takes ", wanted, " argument",
             wanted == 1 ? "" : "s", ", but got ", numArguments);
  return numArguments > wanted
             ? function.refuse(count)
             : function.refuse(numArguments, "is missing: " + count);
}

Status Call::setInteger(size_t index, WideInteger value) {
  const auto &[type, element, word] = function.arguments[index];
  if (value < element.minInteger() || value > element.maxInteger())
    return function.refuse(index,
                           concat("is out of the range of ", type->element));
  element.storeInteger(reinterpret_cast<char *>(&words[word]), value);
  return {};
}

void Call::setFloat(size_t index, double real, double imaginary) {
  const auto &[type, element, word] = function.arguments[index];
  element.storeFloat(reinterpret_cast<char *>(&words[word]), real);
  if (element.isComplex)
    element.storeFloat(reinterpret_cast<char *>(&words[word + 1]), imaginary);
}

Status Call::checkPlace(size_t index, dl::Device place) const {
  SharedGpu *gpu = function.gpu;
  // Managed memory belongs to no one GPU.
  if (gpu && place.type == dl::CudaManaged)
    place = {dl::Cuda, gpu->place.id};
  SiteId hostUser = function.callable.uses[index].hostUser;
  bool isHere = gpu && place == gpu->place;
  if (isHere && !hostUser)
    return {};
  std::string where = "is on " + describe(place);
  if (hostUser)
    return function
        .refuse(index, where + ", but the host accesses its elements")
        .note("it does so here; pass an array on the host, or compile with "
              "map_to_gpu=True",
              function.program.site(hostUser));
  return function.refuse(
      index,
      concat(where, ", but this program takes arrays on the host",
             gpu ? " and on " + describe(gpu->place) : "",
             "; move it, or compile with device=\"", describe(place), "\""));
}

Status Call::setArray(size_t index, const dl::Tensor &tensor, bool isReadOnly) {
  const Function::Slot &slot = function.arguments[index];
  const ValueType &type = *slot.type;
  auto refuse = [&](const auto &...has) {
    return function.refuse(
        index, concat("has ", has..., ", but its type is ", formatType(type)));
  };
  if (!isCompatible(tensor.type, slot.element))
    return refuse("elements ", describe(tensor.type));
  if (size_t(tensor.rank) != type.shape.size())
    return refuse("the rank ", tensor.rank);
  if (!tensor.device.isHost())
    GPURUNNER_TRY(checkPlace(index, tensor.device));
  if (const ArgumentUse &use = function.callable.uses[index];
      isReadOnly && use.writer)
    return function
        .refuse(index, concat("is read-only, but ",
                              use.isWriteCertain ? "is" : "may be", " written"))
        .note("by this op", function.program.site(use.writer));

  // With no `allocated`, the program cannot free the caller's memory.
  Buffer buffer = slot.getBuffer(words.data());
  char *data = static_cast<char *>(tensor.data) + tensor.byteOffset;
  int64_t offset = type.offset == ValueType::dynamic ? 0 : type.offset;
  *buffer.header = {nullptr, data - offset * buffer.elementBytes, offset};
  auto *sizes = reinterpret_cast<int64_t *>(buffer.header + 1);
  for (int64_t i = tensor.rank, dense = 1; i--; dense *= sizes[i]) {
    sizes[i] = tensor.shape[i];
    sizes[tensor.rank + i] = tensor.strides ? tensor.strides[i] : dense;
  }
  if (std::string mismatch =
          findMismatch(*buffer.header, offset, type.shape,
                       type.strides.empty() ? nullptr : type.strides.data());
      !mismatch.empty()) {
    Failure failure = function.refuse(index, "has " + mismatch);
    if (mismatch.starts_with("the stride"))
      failure.note("pass a contiguous array, or leave the layout open, as in "
                   "memref<?xf32, strided<[?], offset: ?>>");
    return failure;
  }

  Range range = Range::of(buffer);
  if (!range.empty() && !tensor.data)
    return function.refuse(index, "has no memory");
  if (!range.empty() &&
      reinterpret_cast<uintptr_t>(data) & (slot.element.partBytes() - 1))
    return function.refuse(index, "is not aligned to the size of its elements");
  if (tensor.device.isHost()) {
    waits |= !range.empty();
  } else {
    hasGpuArrays = true;
    deviceRanges.push_back(range);
    onGpu.push_back(index);
  }
  return {};
}

Status Call::setShape(LaunchShape shape) {
  const Callable &known = function.callable;
  if (shape.grid == Dim3{} && shape.block == Dim3{} && known.grid == Dim3{} &&
      known.block == Dim3{})
    return function.refuse(concat("@", known.signature.name,
                                  " is a kernel; give grid= and block="));
  for (auto [name, given, fixed] :
       {std::tuple{"grid", &shape.grid, &known.grid},
        {"block", &shape.block, &known.block},
        {"cluster", &shape.cluster, &known.cluster}}) {
    if (*given != Dim3{} && *fixed != Dim3{} && *given != *fixed)
      return function.refuse(concat("the ", name, " is ",
                                    joinNumbers(*given, "x"), ", but @",
                                    known.signature.name, " was compiled for ",
                                    joinNumbers(*fixed, "x")));
    if (*given == Dim3{} && given != &shape.cluster)
      *given = {1, 1, 1};
  }
  if (!shape.dynamicWorkgroupBytes)
    shape.dynamicWorkgroupBytes = known.dynamicWorkgroupBytes;
  std::memcpy(&words[function.shapeWord], &shape, sizeof(shape));
  return {};
}

Result<std::map<size_t, OwnedArray>> Call::useCopies() {
  std::map<size_t, OwnedArray> copies;
  for (auto [index, slot] : llvm::enumerate(function.arguments)) {
    if (!function.callable.uses[index].writer)
      continue;
    Buffer buffer = slot.getBuffer(words.data());
    OwnedArray original = OwnedArray::view(slot.element, buffer);
    if (llvm::is_contained(onGpu, index))
      std::tie(original.gpu, original.stream) =
          std::pair(function.gpu, stream.value_or(nullptr));
    GPURUNNER_LET(copy, original.clone());
    buffer.header->aligned += copy.data - original.data;
    if (copy.gpu)
      deviceRanges.push_back(copy.getRange());
    copies[index] = std::move(copy);
  }
  return copies;
}
