// Reads an operand of wgmma from workgroup memory, through its descriptor.

#ifndef GPURUNNER_CPU_MATRIXDESCRIPTOR_H
#define GPURUNNER_CPU_MATRIXDESCRIPTOR_H

#include "contracts/MatrixAbi.h"
#include "cpu/Caller.h"

namespace gpurunner::cpu {

/// The 16-byte chunks of one operand.
struct SharedMatrix {
  static constexpr size_t chunkBytes = 16;

  /// Finds `numLines` rows of A, or columns of B, of 32 bytes each. Fails if
  /// they leave the block's memory.
  Status locate(const Caller &caller, uint64_t descriptor, size_t numLines,
                bool isTransposed);
  /// Puts element `k` of each line at `words[line * lineStride + k * kStride]`.
  void unpack(matrix::Element element, uint32_t *words, size_t lineStride,
              size_t kStride) const;

  /// Each eight lines have 16 chunks in a row.
  std::vector<char *> chunks;
  bool isTransposed = false;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_MATRIXDESCRIPTOR_H
