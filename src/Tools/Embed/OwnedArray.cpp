// A copy takes all bytes from the first element to the last, which is one
// transfer whatever the strides are.

#include "Tools/Embed/OwnedArray.h"
#include "Tools/Embed/DataTypes.h"

#include <cstring>

using namespace gpurunner;

static constexpr size_t keptAlignment = 256;

Result<std::unique_ptr<Memory>> gpurunner::allocateOnHost(size_t bytes) {
  // The padding makes a small overrun as harmless as it is on a GPU.
  void *block = nullptr;
  if (posix_memalign(&block, keptAlignment, bytes + keptAlignment))
    return Failure(ExitStatus::Failed, concat("there is not enough memory to "
                                              "allocate ",
                                              bytes, " bytes"));
  return std::make_unique<HeapBlock>(static_cast<char *>(block));
}

OwnedArray OwnedArray::view(ElementType element, const Buffer &buffer) {
  return {element,
          buffer.data(),
          {buffer.sizes().begin(), buffer.sizes().end()},
          {buffer.strides().begin(), buffer.strides().end()}};
}

OwnedArray OwnedArray::view(ElementType element, const dl::Tensor &tensor) {
  OwnedArray array{element,
                   static_cast<char *>(tensor.data) + tensor.byteOffset,
                   {tensor.shape, tensor.shape + tensor.rank},
                   std::vector<int64_t>(tensor.rank)};
  for (int64_t i = tensor.rank, dense = 1; i--; dense *= tensor.shape[i])
    array.strides[i] = tensor.strides ? tensor.strides[i] : dense;
  return array;
}

Range OwnedArray::getRange() const {
  return Range::of(data, element.bytes(), shape, strides);
}

dl::Tensor OwnedArray::getTensor() const {
  return {data,
          gpu ? gpu->place : dl::Device(),
          int32_t(shape.size()),
          toDataType(element),
          shape.data(),
          strides.data()};
}

size_t OwnedArray::getSkew() const {
  return reinterpret_cast<uintptr_t>(getRange().begin) % keptAlignment;
}

void OwnedArray::moveTo(std::unique_ptr<Memory> copy) {
  Range range = getRange();
  data = copy->address + (range.empty() ? 0 : getSkew() + (data - range.begin));
  memory = std::move(copy);
}

Result<OwnedArray> OwnedArray::clone() const {
  if (!gpu)
    return fetch();
  // The device's allocations are aligned, so the skew lies within this one.
  Range range = getRange();
  GPURUNNER_LET(block, gpu->clone(range.begin - getSkew(),
                                  getSkew() + range.size(), stream));
  OwnedArray copy = *this;
  copy.moveTo(std::move(block));
  return copy;
}

Result<OwnedArray> OwnedArray::fetch() const {
  Range range = getRange();
  GPURUNNER_LET(block, allocateOnHost(getSkew() + range.size()));
  char *to = block->address + getSkew();
  if (gpu)
    GPURUNNER_TRY(gpu->fetch(to, range.begin, range.size(), stream));
  else
    std::copy(range.begin, range.end, to);
  OwnedArray copy{element, data, shape, strides};
  copy.moveTo(std::move(block));
  return copy;
}

Result<Array> OwnedArray::gather() const {
  GPURUNNER_LET(onHost, gpu ? fetch() : *this);
  return Array::gather(element, onHost.data, shape, strides);
}

Status OwnedArray::shareWith(void *other) {
  if (!gpu || other == stream)
    return {};
  static_cast<MemoryPool::Block &>(*memory).isShared = true;
  return gpu->order(stream, other);
}
