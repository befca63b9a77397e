// One transfer of the tensor memory accelerator, between its issue and its end.

#ifndef GPURUNNER_CPU_BULKCOPY_H
#define GPURUNNER_CPU_BULKCOPY_H

#include "contracts/EmulatorCalls.h"
#include "cpu/Caller.h"

namespace gpurunner::cpu {

/// CUtensorMapDataType.
enum class DataType : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F64,
  BF16,
  F32FlushToZero,
  TF32,
  TF32FlushToZero,
};

size_t getSize(DataType type);

struct BulkCopy {
  struct Piece {
    char *to;
    /// Null for a piece that gets `fill`.
    char *from;
    uint32_t bytes;
  };

  /// A copy of contiguous bytes. `byteMask` selects some of every 16.
  static Result<BulkCopy> describe(const Caller &caller, char *to, char *from,
                                   uint32_t bytes, uint16_t byteMask);

  /// Fails if the hardware has no such reduction.
  Status checkReduction(const Caller &caller) const;
  /// Tells the sanitizer of its reads or writes, as those of the op `epoch`.
  Status trackReads(const Caller &caller, sanitizer::Epoch epoch) const;
  Status trackWrites(const Caller &caller, sanitizer::Epoch epoch) const;
  void perform() const;

  std::vector<Piece> pieces;
  /// What it counts for at an mbarrier.
  uint32_t bytes = 0;
  uint16_t fill = 0;
  bool roundsToTF32 = false;
  Reduction reduction = Reduction::None;
  DataType type = DataType::U8;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_BULKCOPY_H
