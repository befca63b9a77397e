// A sparse tensor as a file has it, in the Matrix Market or the FROSTT format.

#ifndef GPURUNNER_SPARSE_TENSORFILE_H
#define GPURUNNER_SPARSE_TENSORFILE_H

#include "contracts/Status.h"

#include <vector>

namespace gpurunner::sparse {

struct TensorFile {
  /// What the values are. FROSTT does not say.
  enum class Field : uint8_t { Unknown, Pattern, Integer, Real, Complex };

  /// It holds every 64-bit integer as well as every double.
  using Number = long double;

  /// Reads all of it, and checks that each entry lies within the sizes. No two
  /// of the entries have one place, and a matrix that is stored as a triangle
  /// comes whole. FROSTT's values may have two parts only if `wantsComplex`.
  static Result<TensorFile> read(const std::string &path, bool wantsComplex);

  size_t countEntries() const { return reals.size(); }

  std::string path;
  Field field = Field::Unknown;
  std::vector<uint64_t> sizes;
  /// Those of each entry in turn, counting from 0.
  std::vector<uint64_t> coordinates;
  std::vector<Number> reals;
  /// Empty unless the field is complex.
  std::vector<Number> imaginaries;
  /// Where in the file each entry is.
  std::vector<uint64_t> lines;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_TENSORFILE_H
