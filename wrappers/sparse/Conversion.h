// Brings any sparse matrix into the one form that every routine of cuSPARSE
// takes: CSR with 32-bit indices. The way leads through the host, and waits.

#ifndef GPURUNNER_SPARSE_CONVERSION_H
#define GPURUNNER_SPARSE_CONVERSION_H

#include "sparse/Lane.h"
#include "sparse/Matrix.h"

namespace gpurunner::sparse {

/// A matrix in that form, in device memory of the runtime's own.
struct OwnedCsr {
  /// Gives `array`, which is one of the matrix's, room for `count` elements.
  Status allocate(const Lane &lane, Array &array, int64_t elementBytes,
                  int64_t count);

  Matrix matrix;
  std::vector<std::unique_ptr<Memory>> memory;
  /// For each value, its place among those of the matrix that it came from.
  std::vector<int64_t> sources;
  /// A row and a column at which that matrix has several values, if any.
  std::optional<std::pair<int64_t, int64_t>> duplicate;
};

Result<OwnedCsr> convertToCsr(const Lane &lane, const Matrix &matrix,
                              bool transpose);
/// Writes the values of `copy` to their places in the matrix that it came from.
Status writeValuesBack(const Lane &lane, const OwnedCsr &copy,
                       const Matrix &original);
/// Copies between matrices in CSR, whose indices may differ in width.
Status copyCsr(const Lane &lane, const Matrix &to, const Matrix &from);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_CONVERSION_H
