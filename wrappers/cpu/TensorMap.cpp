// Checks tensor maps, and splits a box into contiguous pieces.

#include "cpu/TensorMap.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cpu;

static constexpr uint64_t magicNumber = 0x70616d726f736e74;
/// What the hardware repeats for a NaN of any type.
static constexpr uint16_t nanPattern = 0x7ff7;

/// What `spec` lacks, or nothing.
static std::string findFlaw(const TensorMapSpec &spec) {
  if (spec.rank < 1 || spec.rank > TensorMap::maxRank)
    return "a rank from 1 to 5";
  if (spec.dataType > uint32_t(DataType::TF32FlushToZero) || spec.swizzle > 3)
    return "an element type and a swizzle that an H100 has";
  if (spec.interleave > 2 || (spec.interleave && spec.rank < 3))
    return "a rank of at least 3 to be interleaved by 16 or 32 bytes";
  size_t alignment = spec.interleave == 2 ? 32 : 16;
  if (reinterpret_cast<uintptr_t>(spec.address) % alignment)
    return concat("a buffer that is aligned to ", alignment,
                  " bytes, and this one is misaligned");
  for (uint32_t axis = 0; axis < spec.rank; ++axis) {
    if (spec.sizes[axis] < 1 || spec.sizes[axis] > uint64_t(1) << 32)
      return concat("sizes from 1 to 2^32, and one is ", spec.sizes[axis]);
    if (uint64_t stride = axis ? spec.strideBytes[axis - 1] : 0;
        stride % alignment || stride >> 40)
      return concat("strides that are multiples of ", alignment,
                    " bytes and under 2^40, and one is misaligned at ", stride);
    if (spec.box[axis] < 1 || spec.box[axis] > 256)
      return concat("a box with sizes from 1 to 256, and one is ",
                    spec.box[axis]);
    if (spec.elementStrides[axis] < 1 || spec.elementStrides[axis] > 8)
      return "element strides from 1 to 8";
  }
  auto type = DataType(spec.dataType);
  size_t rowBytes = spec.box[0] * getSize(type);
  if (!spec.interleave && rowBytes % 16)
    return concat("a box whose rows are a multiple of 16 bytes, and they are ",
                  rowBytes);
  if (!spec.interleave && spec.swizzle && rowBytes > 16U << spec.swizzle)
    return concat("a box whose rows fit in its swizzle of ", 16 << spec.swizzle,
                  " bytes, and they are ", rowBytes);
  if (spec.outOfBoundsFill && type < DataType::F16)
    return "floats for a fill of NaN";
  return "";
}

Status TensorMap::encode(void *encoded, const TensorMapSpec &spec) {
  if (std::string flaw = findFlaw(spec); !flaw.empty())
    return Failure(ExitStatus::Failed, "a tensor map needs " + flaw);

  auto type = DataType(spec.dataType);
  TensorMap map{.magic = magicNumber,
                .address = static_cast<char *>(spec.address),
                .rank = uint8_t(spec.rank),
                .type = type,
                .swizzleSpan = uint8_t(16 << spec.swizzle),
                .fillsWithNaN = spec.outOfBoundsFill != 0};
  for (uint32_t axis = 0; axis < spec.rank; ++axis) {
    map.sizes[axis] = spec.sizes[axis];
    map.strideBytes[axis] = axis ? spec.strideBytes[axis - 1] : getSize(type);
    map.box[axis] = spec.box[axis];
    map.steps[axis] = spec.elementStrides[axis];
  }
  if (spec.interleave) {
    // The innermost axis then counts units of 16 or 32 bytes, and the box has
    // only one of the channels' slices.
    map.strideBytes[0] = 8 << spec.interleave;
    map.box[spec.rank - 2] = 1;
  } else {
    map.steps[0] = 1;
  }
  std::memset(encoded, 0, TensorMapSpec::encodedBytes);
  std::memcpy(encoded, &map, sizeof(map));
  return {};
}

Result<TensorMap> TensorMap::decode(const Caller &caller, const char *encoded,
                                    uint32_t rank) {
  GPURUNNER_TRY(caller.checkAlignment(encoded, 64, "a tensor map"));
  TensorMap map{};
  if (encoded)
    std::memcpy(&map, encoded, sizeof(map));
  if (map.magic != magicNumber)
    return caller.blame("invalid tensor map",
                        "uses memory that holds no tensor map");
  if (map.rank != rank)
    return caller.blame("invalid tensor map",
                        concat("gives ", rank, " coordinates to a map of rank ",
                               int(map.rank)));
  return map;
}

namespace {
/// Adds the rows of a box to a copy.
struct RowCopier {
  /// `global` is null for bytes that are out of the tensor's bounds.
  void add(char *shared, char *global, size_t bytes) {
    if (isStore && !global)
      return;
    // A swizzle keeps only 16 bytes together.
    while (bytes) {
      auto address = reinterpret_cast<uintptr_t>(shared);
      auto length =
          uint32_t(span == 16 ? bytes : std::min(bytes, 16 - address % 16));
      char *place = shared + ptrdiff_t(swizzle(address, span) - address);
      copy.pieces.push_back(isStore ? BulkCopy::Piece{global, place, length}
                                    : BulkCopy::Piece{place, global, length});
      shared += length;
      global = global ? global + length : nullptr;
      bytes -= length;
    }
  }

  BulkCopy &copy;
  size_t span;
  bool isStore;
};
} // namespace

Result<BulkCopy> TensorMap::describe(const Caller &caller,
                                     const BlockRun &owner, char *tile,
                                     const int32_t *coordinates,
                                     bool isStore) const {
  auto size = int64_t(strideBytes[0]);
  auto countAlong = [&](size_t axis) {
    return (box[axis] + steps[axis] - 1) / steps[axis];
  };
  int64_t numRows = 1, rowBytes = countAlong(0) * size;
  for (size_t axis = 1; axis < rank; ++axis)
    numRows *= countAlong(axis);
  // A row of elements takes up a whole swizzle, even if it is shorter.
  int64_t pitch =
      size < 16 ? std::max<int64_t>(rowBytes, swizzleSpan) : rowBytes;
  GPURUNNER_TRY(caller.checkAlignment(tile, 128, "a tile"));
  GPURUNNER_TRY(
      caller.checkInWorkgroup(owner, {tile, tile + numRows * pitch}, "a tile"));
  int64_t start = coordinates[0] * size;
  if (start % 16)
    return caller.blame(
        "misaligned access",
        concat("copies a box whose rows start at byte ", start,
               " of the tensor's, which is not a multiple of 16"));
  if (isStore && std::any_of(coordinates, coordinates + rank,
                             [](int32_t one) { return one < 0; }))
    return caller.blame("out of bounds",
                        "stores a box at a negative coordinate");

  BulkCopy copy{.bytes = uint32_t(numRows * rowBytes),
                .fill = uint16_t(fillsWithNaN ? nanPattern : 0),
                .type = type};
  RowCopier copier{copy, swizzleSpan, isStore};
  copy.roundsToTF32 = !isStore && type >= DataType::TF32;
  // A store is clipped only to a multiple of 16 bytes.
  int64_t limit = int64_t(sizes[0]) * size;
  if (isStore)
    limit = (limit + 15) / 16 * 16;
  int64_t runBytes = steps[0] == 1 ? rowBytes : size;
  for (int64_t row = 0; row < numRows; ++row, tile += pitch) {
    int64_t offset = 0, rest = row;
    bool isInside = true;
    for (size_t axis = 1; axis < rank; rest /= countAlong(axis++)) {
      int64_t index = coordinates[axis] + rest % countAlong(axis) * steps[axis];
      isInside &= uint64_t(index) < sizes[axis];
      offset += isInside ? index * int64_t(strideBytes[axis]) : 0;
    }
    for (int64_t done = 0; done < rowBytes; done += runBytes) {
      // The bytes of the run that are within the tensor.
      int64_t first = start + done * steps[0];
      int64_t begin =
          isInside ? std::clamp<int64_t>(-first, 0, runBytes) : runBytes;
      int64_t end = std::clamp(limit - first, begin, runBytes);
      copier.add(tile + done, nullptr, begin);
      if (begin < end)
        copier.add(tile + done + begin, address + (offset + first + begin),
                   end - begin);
      copier.add(tile + done + end, nullptr, runBytes - end);
    }
  }
  return copy;
}
