// A copy takes all bytes from the first element to the last, which is one
// transfer whatever the strides are.

#include "Tools/Embed/OwnedArray.h"
#include "Tools/Embed/DataTypes.h"

#include <numeric>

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
                   {tensor.shape, tensor.shape + tensor.rank}};
  if (tensor.strides)
    array.strides.assign(tensor.strides, tensor.strides + tensor.rank);
  else
    array.setDenseStrides();
  return array;
}

void OwnedArray::setDenseStrides() {
  strides.resize(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(),
                      int64_t(1), std::multiplies());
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

/// Keeps a copy as aligned as its original, so that a kernel takes both alike.
static size_t getSkew(Range range) {
  return reinterpret_cast<uintptr_t>(range.begin) % keptAlignment;
}

/// `copy` holds the range of `array`, after its skew.
static OwnedArray moveTo(OwnedArray array, std::unique_ptr<Memory> copy) {
  Range range = array.getRange();
  array.data =
      copy->address +
      (range.empty() ? 0 : getSkew(range) + (array.data - range.begin));
  array.memory = std::move(copy);
  return array;
}

Result<OwnedArray> OwnedArray::clone() const {
  if (!gpu)
    return fetch();
  // The device's allocations are aligned, so the skew lies within this one.
  Range range = getRange();
  GPURUNNER_LET(block, gpu->clone(range.begin - getSkew(range),
                                  getSkew(range) + range.size(), stream));
  return moveTo(*this, std::move(block));
}

Result<OwnedArray> OwnedArray::fetch() const {
  Range range = getRange();
  GPURUNNER_LET(block, allocateOnHost(getSkew(range) + range.size()));
  char *to = block->address + getSkew(range);
  if (gpu)
    GPURUNNER_TRY(gpu->fetch(to, range.begin, range.size(), stream));
  else
    std::copy(range.begin, range.end, to);
  return moveTo({element, data, shape, strides}, std::move(block));
}

Result<Array> OwnedArray::gather() const {
  GPURUNNER_LET(onHost, gpu ? fetch() : *this);
  return Array::gather(element, onHost.data, shape, strides);
}

Status OwnedArray::shareWith(void *other, bool moves) {
  if (!gpu || other == stream)
    return {};
  static_cast<MemoryPool::Block &>(*memory).isShared = true;
  GPURUNNER_LET(isOrdered, gpu->order(stream, other));
  if (isOrdered && moves)
    stream = other;
  return {};
}
