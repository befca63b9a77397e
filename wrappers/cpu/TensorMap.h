// The CPU device's encoding of a tiled CUtensorMap, and the copies it
// describes.

#ifndef GPURUNNER_CPU_TENSORMAP_H
#define GPURUNNER_CPU_TENSORMAP_H

#include "cpu/BulkCopy.h"

namespace gpurunner::cpu {

/// The XOR swizzle of TMA and wgmma. It permutes the 16-byte chunks within each
/// `span` bytes by the address's bits from 7 up. A span of 16 is no swizzle.
inline uintptr_t swizzle(uintptr_t address, size_t span) {
  return address ^ (address >> 3 & (span - 16));
}

struct TensorMap {
  static constexpr size_t maxRank = 5;

  /// Fails for what cuTensorMapEncodeTiled refuses.
  static Status encode(void *encoded, const TensorMapSpec &spec);
  /// Fails unless `encoded` is a map of that rank.
  static Result<TensorMap> decode(const Caller &caller, const char *encoded,
                                  uint32_t rank);

  /// The copy between the box at `coordinates` and `tile`, which is in `owner`.
  Result<BulkCopy> describe(const Caller &caller, const BlockRun &owner,
                            char *tile, const int32_t *coordinates,
                            bool isStore) const;

  uint64_t magic;
  char *address;
  /// The innermost axis comes first.
  std::array<uint64_t, maxRank> sizes, strideBytes;
  std::array<uint16_t, maxRank> box;
  std::array<uint8_t, maxRank> steps;
  uint8_t rank;
  DataType type;
  uint8_t swizzleSpan;
  bool fillsWithNaN;
};
static_assert(sizeof(TensorMap) <= TensorMapSpec::encodedBytes);

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_TENSORMAP_H
