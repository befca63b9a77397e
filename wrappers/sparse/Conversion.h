// Converts any sparse matrix to CSR with 32-bit indices, which every cuSPARSE
// routine accepts. The conversion runs on the host, and synchronizes.

#ifndef GPURUNNER_SPARSE_CONVERSION_H
#define GPURUNNER_SPARSE_CONVERSION_H

#include "sparse/Matrix.h"
#include "sparse/QueueContext.h"

namespace gpurunner::sparse {

/// A matrix in that form, in device memory of the runtime's own.
struct OwnedCsr {
  /// Gives `array`, which is one of the matrix's, room for `count` elements.
  Status allocate(const QueueContext &context, Array &array,
                  int64_t elementBytes, int64_t count);

  Matrix matrix;
  std::vector<std::unique_ptr<Memory>> memory;
  /// For each value, its index in the original matrix.
  std::vector<int64_t> sources;
  /// The coordinates of a duplicate entry in the original, if there is one.
  std::optional<std::pair<int64_t, int64_t>> duplicate;
};

Result<OwnedCsr> convertToCsr(const QueueContext &context, const Matrix &matrix,
                              bool transpose);
/// Writes the values of `copy` to their places in the matrix that it came from.
Status writeValuesBack(const QueueContext &context, const OwnedCsr &copy,
                       const Matrix &original);
/// Copies between matrices in CSR, whose indices may differ in width.
Status copyCsr(const QueueContext &context, const Matrix &to,
               const Matrix &from);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_CONVERSION_H
