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

  /// Reads the file, and checks that each entry is in bounds. Duplicates are
  /// merged, and symmetric matrices expanded. FROSTT values may be complex only
  /// if `wantsComplex`.
  static Result<TensorFile> read(const std::string &path, bool wantsComplex);

  size_t countEntries() const { return reals.size(); }

  std::string path;
  Field field = Field::Unknown;
  std::vector<uint64_t> sizes;
  /// The zero-based coordinates of each entry, concatenated.
  std::vector<uint64_t> coordinates;
  std::vector<Number> reals;
  /// Empty unless the field is complex.
  std::vector<Number> imaginaries;
  /// Where in the file each entry is.
  std::vector<uint64_t> lines;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_TENSORFILE_H
