// Validates a matrix's indices. cuSPARSE does not, and silently computes wrong
// results if they are unsorted or out of range.

#ifndef GPURUNNER_SPARSE_INDICES_H
#define GPURUNNER_SPARSE_INDICES_H

#include "core/Range.h"
#include "sparse/Matrix.h"
#include "sparse/QueueContext.h"

#include <deque>

namespace gpurunner::sparse {

/// How a matrix's entries are sorted. A line is a row, or in CSC a column.
enum class Order : uint8_t {
  /// Unsorted, or out of range.
  None,
  /// Line by line.
  ByLine,
  /// Also sorted within each line, with no duplicates.
  Strict,
};

/// Inspection synchronizes and copies the indices to the host, so results are
/// cached until the indices may have changed.
class IndexInspector {
public:
  /// `matrix` has indices of one width, 32 or 64 bits.
  Result<Order> inspect(const QueueContext &context, const Matrix &matrix);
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
