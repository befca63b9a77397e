// Copies a matrix's indices to the host, and finds their order in one pass.

#include "sparse/Indices.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

static constexpr size_t maxKnown = 64;

/// `Index` is unsigned, which puts a negative index out of range.
template <typename Index>
static Order findOrder(const Matrix &matrix, std::span<const Index> outer,
                       std::span<const Index> inner) {
  uint64_t numLines = matrix.rows, lineLength = matrix.columns;
  if (matrix.format == Format::Csc)
    std::swap(numLines, lineLength);
  if (!std::ranges::is_sorted(outer) ||
      (!inner.empty() && std::ranges::max(inner) >= lineLength))
    return Order::None;

  bool isStrict = true;
  if (matrix.format == Format::Coo) {
    if (!outer.empty() && outer.back() >= numLines)
      return Order::None;
    for (size_t i = 1; i < inner.size(); ++i)
      isStrict &= outer[i - 1] < outer[i] || inner[i - 1] < inner[i];
  } else {
    if (outer.front() != 0 || outer.back() != inner.size())
      return Order::None;
    for (size_t line = 0; line < numLines; ++line)
      for (size_t i = size_t(outer[line]) + 1; i < outer[line + 1]; ++i)
        isStrict &= inner[i - 1] < inner[i];
  }
  return isStrict ? Order::Strict : Order::ByLine;
}

template <typename Index>
static Result<Order> download(const QueueContext &context, const Matrix &matrix,
                              Range outer, Range inner) {
  size_t numOuter = outer.size() / sizeof(Index);
  size_t count = numOuter + inner.size() / sizeof(Index);
  auto storage = std::make_unique_for_overwrite<Index[]>(count);
  std::span indices(storage.get(), count);
  GPURUNNER_TRY(context.transfer(indices.data(), outer.begin, outer.size()));
  GPURUNNER_TRY(
      context.transfer(indices.data() + numOuter, inner.begin, inner.size()));
  return findOrder<Index>(matrix, indices.first(numOuter),
                          indices.subspan(numOuter));
}

Result<Order> IndexInspector::inspect(const QueueContext &context,
                                      const Matrix &matrix) {
  int64_t width = matrix.coordinates.elementBytes;
  Key key{matrix.format,          matrix.rows, matrix.columns,
          matrix.entries,         width,       matrix.positions.data,
          matrix.coordinates.data};
  if (auto found = std::ranges::find(known, key, &Known::key);
      matrix.hasDeviceOnlyIndices && found != known.end())
    return found->order;

  GPURUNNER_LET(lengths, matrix.measureArrays());
  Range outer{key.outer, key.outer + lengths[0] * width};
  Range inner{key.inner, key.inner + lengths[1] * width};
  GPURUNNER_LET(order, width == 4
                           ? download<uint32_t>(context, matrix, outer, inner)
                           : download<uint64_t>(context, matrix, outer, inner));
  if (matrix.hasDeviceOnlyIndices) {
    known.push_front({key, outer, inner, order});
    if (known.size() > maxKnown)
      known.pop_back();
  }
  return order;
}

void IndexInspector::forget(Range range) {
  std::erase_if(known, [&](const Known &one) {
    return one.outer.overlaps(range) || one.inner.overlaps(range);
  });
}
