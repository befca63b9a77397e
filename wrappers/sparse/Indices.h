// cuSPARSE trusts a matrix's indices, and gives other numbers if they are out
// of order or out of range. So the runtime looks at them first.

#ifndef GPURUNNER_SPARSE_INDICES_H
#define GPURUNNER_SPARSE_INDICES_H

#include "core/Range.h"
#include "sparse/Lane.h"
#include "sparse/Matrix.h"

#include <deque>

namespace gpurunner::sparse {

/// How a matrix's entries lie. A line is a row, or in CSC a column.
enum class Order : uint8_t {
  /// In no order, or not even within the matrix.
  None,
  /// Line by line.
  ByLine,
  /// Within each line too, and no place has two.
  Strict,
};

/// To look at indices is to wait for the device and copy them to the host, so
/// this remembers what it saw for as long as they cannot have changed.
class IndexInspector {
public:
  /// `matrix` has indices of one width, 32 or 64 bits.
  Result<Order> inspect(const Lane &lane, const Matrix &matrix);
  /// Precedes each op that may write to `range` on a device.
  void forget(Range range);
  void forgetAll() { known.clear(); }

private:
  struct Key {
    bool operator==(const Key &) const = default;

    Format format;
    int64_t rows, columns, entries, indexBytes;
    char *outer, *inner;
  };
  struct Known {
    Key key;
    Range outer, inner;
    Order order;
  };

  /// The latest is first.
  std::deque<Known> known;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_INDICES_H
