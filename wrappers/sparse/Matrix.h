// The matrix or vector behind a handle of the GPU dialect's sparse ops.

#ifndef GPURUNNER_SPARSE_MATRIX_H
#define GPURUNNER_SPARSE_MATRIX_H

#include "contracts/SparseAbi.h"
#include "contracts/Status.h"

#include <array>

namespace gpurunner::sparse {

/// A contiguous array.
struct Array {
  char *data = nullptr;
  int64_t elementBytes = 0;
  int64_t capacity = 0;
};

int64_t getBytes(Element element);

/// A vector is a matrix of one column.
struct Matrix : Layout {
  Status setArrays(const Arrays &arrays);
  std::array<Array *, 3> getArrays() {
    return {&positions, &coordinates, &values};
  }
  /// How much of each array is in use. Fails if one is too short.
  Result<std::array<int64_t, 3>> measureArrays() const;

  /// Whether it stores only some of its elements.
  bool isSparse() const {
    return format >= Format::Coo && format <= Format::Bsr;
  }
  bool isTwoOfFour() const { return format >= Format::TwoOfFour; }
  int64_t height() const { return rows * blockRows; }
  int64_t width() const { return columns * blockColumns; }
  int64_t countValues() const {
    return isSparse() ? entries * blockRows * blockColumns : rows * columns;
  }

  Array positions, coordinates, values;
  /// The elements from one row to the next, if it is not sparse.
  int64_t pitch = 0;
  /// Whether its indices can change only by ops that the runtime sees.
  bool hasDeviceOnlyIndices = false;
};

/// A product whose matrices are at their addresses on the device.
struct Operands {
  /// Fails unless the routine takes such matrices, and their shapes agree.
  Status check() const;

  Routine routine;
  Matrix a, b, c;
  Mode modeA, modeB;
  Element computeType;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_MATRIX_H
