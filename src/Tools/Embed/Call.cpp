// Packs arguments as HostCode::entrySymbol takes them. Compiled code trusts its
// types, so whatever disagrees with them is refused here.

#include "Tools/Embed/Call.h"
#include "Support/Signatures.h"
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
  for (auto [slot, use] : llvm::zip(arguments, callable.uses))
    slot.isWritten = use.writer;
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

Failure Call::refuseCount(size_t numArguments) const {
  size_t wanted = function.arguments.size();
  std::string count =
      concat(function.describe(), " takes ", wanted, " argument",
             wanted == 1 ? "" : "s", ", but got ", numArguments);
  return numArguments > wanted
             ? function.refuse(count)
             : function.refuse(numArguments, "is missing: " + count);
}

Status Call::setInteger(size_t index, WideInteger value) {
  const Function::Slot &slot = function.arguments[index];
  if (value < slot.element.minInteger() || value > slot.element.maxInteger())
    return function.refuse(
        index, concat("is out of the range of ", slot.type->element));
  slot.element.storeInteger(reinterpret_cast<char *>(&words[slot.word]), value);
  return {};
}

void Call::setFloat(size_t index, double real, double imaginary) {
  ElementType element = function.arguments[index].element;
  size_t word = function.arguments[index].word;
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

[[gnu::cold]] Status Call::checkUnusual(size_t index, const dl::Tensor &tensor,
                                        bool isReadOnly) const {
  const Function::Slot &slot = function.arguments[index];
  auto refuse = [&](const auto &...has) {
    return function.refuse(index, concat("has ", has..., ", but its type is ",
                                         formatType(*slot.type)));
  };
  if (!isCompatible(tensor.type, slot.element))
    return refuse("elements ", describe(tensor.type));
  if (size_t(tensor.rank) != slot.type->shape.size())
    return refuse("the rank ", tensor.rank);
  if (!tensor.device.isHost())
    GPURUNNER_TRY(checkPlace(index, tensor.device));
  if (const ArgumentUse &use = function.callable.uses[index];
      isReadOnly && use.writer)
    return function
        .refuse(index, concat("is read-only, but ",
                              use.isWriteCertain ? "is" : "may be", " written"))
        .note("by this op", function.program.site(use.writer));
  return {};
}

Status Call::checkLayout(size_t index, const Buffer &buffer) const {
  const ValueType &type = *function.arguments[index].type;
  std::string mismatch =
      findMismatch(*buffer.header, buffer.header->offset, type.shape,
                   type.strides.empty() ? nullptr : type.strides.data());
  if (mismatch.empty())
    return {};
  Failure failure = function.refuse(index, "has " + mismatch);
  if (mismatch.starts_with("the stride"))
    failure.note("pass a contiguous array, or declare a layout, as in "
                 "memref<?xf32, strided<[?], offset: ?>>");
  return failure;
}

Status Call::setArray(size_t index, const dl::Tensor &tensor, bool isReadOnly) {
  const Function::Slot &slot = function.arguments[index];
  const ValueType &type = *slot.type;
  bool isOnHost = tensor.device.isHost();
  if (tensor.type != slot.dataType || tensor.type.code == dl::Opaque ||
      size_t(tensor.rank) != type.shape.size() ||
      (isReadOnly && slot.isWritten) ||
      !(isOnHost || (function.gpu && tensor.device == function.gpu->place &&
                     !function.callable.uses[index].hostUser)))
    GPURUNNER_TRY(checkUnusual(index, tensor, isReadOnly));

  // With no `allocated`, the program cannot free the caller's memory.
  Buffer buffer = slot.getBuffer(words.data());
  char *data = static_cast<char *>(tensor.data) + tensor.byteOffset;
  int64_t offset = type.offset == ValueType::dynamic ? 0 : type.offset;
  *buffer.header = {nullptr, data - offset * buffer.elementBytes, offset};
  auto *sizes = reinterpret_cast<int64_t *>(buffer.header + 1);
  bool isExact = true;
  for (int64_t i = tensor.rank, dense = 1; i--; dense *= tensor.shape[i]) {
    int64_t size = sizes[i] = tensor.shape[i];
    int64_t stride = sizes[tensor.rank + i] =
        tensor.strides ? tensor.strides[i] : dense;
    int64_t wanted = type.strides.empty() ? dense : type.strides[i];
    isExact &= (type.shape[i] == ValueType::dynamic ? size >= 0
                                                    : size == type.shape[i]) &&
               (wanted == ValueType::dynamic || stride == wanted);
  }
  if (!isExact)
    GPURUNNER_TRY(checkLayout(index, buffer));

  Range range = Range::of(buffer);
  bool isAligned = !(reinterpret_cast<uintptr_t>(data) &
                     ((buffer.elementBytes >> slot.element.isComplex) - 1));
  if (!range.empty() && (!tensor.data || !isAligned))
    return function.refuse(
        index, tensor.data ? "is not aligned to the size of its elements"
                           : "has no memory");
  buffers.push_back(buffer);
  if (isOnHost) {
    waits |= !range.empty();
  } else {
    deviceRanges.push_back(range);
    onGpu.push_back(index);
  }
  return {};
}

[[gnu::cold]] static Failure refuseSize(const Function &function,
                                        const char *name, const Dim3 &given,
                                        const Dim3 &fixed) {
  return function.refuse(concat("the ", name, " is ", joinNumbers(given, "x"),
                                ", but @", function.callable.signature.name,
                                " was compiled for ", joinNumbers(fixed, "x")));
}

Status Call::completeShape() {
  const Callable &known = function.callable;
  // No size that is given has a zero.
  if (!shape.grid[0] && !shape.block[0] && !known.grid[0] && !known.block[0])
    return function.refuse(concat("@", known.signature.name,
                                  " is a kernel; give grid= and block="));
  auto complete = [&](const char *name, Dim3 &given, const Dim3 &fixed,
                      int64_t otherwise) -> Status {
    if (!given[0])
      given = fixed[0] ? fixed : Dim3{otherwise, otherwise, otherwise};
    else if (fixed[0] && given != fixed)
      return refuseSize(function, name, given, fixed);
    return {};
  };
  if (!shape.dynamicWorkgroupBytes)
    shape.dynamicWorkgroupBytes = known.dynamicWorkgroupBytes;
  GPURUNNER_TRY(complete("grid", shape.grid, known.grid, 1));
  GPURUNNER_TRY(complete("block", shape.block, known.block, 1));
  return complete("cluster", shape.cluster, known.cluster, 0);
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
    // Those within it go along, so that a kernel can work in place.
    for (Range range = original.getRange(); const Buffer &other : buffers)
      if (range.contains(Range::of(other)))
        other.header->aligned += copy.data - original.data;
    if (copy.gpu)
      deviceRanges.push_back(copy.getRange());
    copies[index] = std::move(copy);
  }
  return copies;
}
