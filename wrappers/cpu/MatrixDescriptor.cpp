// The canonical layouts of the PTX ISA's "Shared Memory Matrix Layout". A core
// matrix is 8 rows of 16 bytes, which run along k unless it is transposed.

#include "cpu/MatrixDescriptor.h"
#include "cpu/PackedElements.h"
#include "cpu/TensorMap.h"

using namespace gpurunner;
using namespace gpurunner::cpu;

/// The chunks of eight lines: two core matrices, side by side along k.
static constexpr size_t chunksPerGroup = 16;

Status SharedMatrix::locate(const Caller &caller, uint64_t descriptor,
                            size_t numLines, bool transposes) {
  auto getOffset = [&](unsigned bit) {
    return (descriptor >> bit & 0x3fff) << 4;
  };
  size_t start = getOffset(0), leading = getOffset(16), stride = getOffset(32);
  size_t patternStart = (descriptor >> 49 & 7) << 7;
  size_t span = descriptor >> 62 ? 256 >> (descriptor >> 62) : chunkBytes;

  isTransposed = transposes;
  chunks.resize(numLines / 8 * chunksPerGroup);
  Range memory = caller.block->getWorkgroup();
  for (size_t i = 0; i < chunks.size(); ++i) {
    size_t group = i / chunksPerGroup, half = i / 8 % 2, row = i % 8;
    size_t address = start + row * span;
    if (span == chunkBytes)
      address += group * stride + half * leading;
    else if (!isTransposed)
      address += group * stride + half * chunkBytes;
    else
      address += group * chunkBytes % span +
                 group * chunkBytes / span * leading + half * stride;
    address = swizzle(address - patternStart, span) + patternStart;
    // A descriptor has only the low 18 bits of an address.
    size_t offset =
        (address - reinterpret_cast<uintptr_t>(memory.begin)) % (1 << 18);
    chunks[i] = memory.begin + offset;
    if (offset + chunkBytes > memory.size())
      return caller.checkInWorkgroup(*caller.block,
                                     {chunks[i], chunks[i] + chunkBytes},
                                     "a matrix descriptor that reaches");
  }
  return {};
}

void SharedMatrix::unpack(matrix::Element element, uint32_t *words,
                          size_t lineStride, size_t kStride) const {
  size_t count = 8 * chunkBytes / getWidth(element);
  size_t along = isTransposed ? lineStride : kStride;
  size_t across = isTransposed ? kStride : lineStride;
  withPacked(getWidth(element), [&](auto packed) {
    for (size_t i = 0; i < chunks.size(); ++i) {
      size_t group = i / chunksPerGroup, half = i / 8 % 2, row = i % 8;
      uint32_t *first = words + group * 8 * lineStride +
                        half * count * kStride + row * across;
      for (size_t j = 0; j < count; ++j)
        first[j * along] = packed.read(chunks[i], j);
    }
  });
}
