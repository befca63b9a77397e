// The types that the GPU dialect's sparse ops pass to the runtime.
//
// A handle only describes the program's buffers, which are bound at each
// product as a kernel's are at a launch. The runtime has workspaces of its own:
// the program's may be a mirror, which moves between the steps of a product.

#ifndef GPURUNNER_CONTRACTS_SPARSEABI_H
#define GPURUNNER_CONTRACTS_SPARSEABI_H

#include "contracts/Abi.h"

namespace gpurunner::sparse {

/// Names a matrix, or the state of an SpGEMM. No number is used twice.
using Id = int64_t;

/// The result of every workspace-size query. It is not 0, because an SpGEMM
/// step with an empty workspace is itself a size query.
inline constexpr int64_t nominalWorkspaceBytes = 16;

// NOLINTBEGIN(performance-enum-size): generated code stores words.

/// The numbers are those of cudaDataType.
enum class Element : int64_t {
  F32 = 0,
  F64 = 1,
  F16 = 2,
  I8 = 3,
  C32 = 4,
  C64 = 5,
  I32 = 10,
  BF16 = 14,
};

enum class Format : int64_t {
  Vector,
  Dense,
  Coo,
  /// Rows and columns alternate in one array.
  CooPairs,
  Csr,
  Csc,
  Bsr,
  TwoOfFour,
  /// The same, but the smaller two of each four are yet to be made zero.
  Unpruned,
};

/// The numbers are those of gpu::TransposeMode and of cusparseOperation_t.
enum class Mode : int64_t { Plain, Transposed, Adjoint };

enum class Routine : int64_t { SpMV, SpMM, SDDMM, SpGEMM };

// NOLINTEND(performance-enum-size)

struct Layout {
  Format format;
  Element element;
  /// These count blocks.
  int64_t rows, columns, entries;
  int64_t blockRows = 1, blockColumns = 1;
};

/// Null where a format has no such array.
struct Arrays {
  /// In COO, these are the rows.
  const Buffer *positions;
  const Buffer *coordinates;
  const Buffer *values;
};

/// c += a * b, but for SpGEMM, which replaces c.
struct Product {
  Routine routine;
  Id a, b, c;
  Mode modeA, modeB;
  Element computeType;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_CONTRACTS_SPARSEABI_H
