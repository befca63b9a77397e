// Lists a matrix's entries on the host, sorts them and uploads them again.

#include "sparse/Conversion.h"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace gpurunner;
using namespace gpurunner::sparse;

using Indices = std::vector<int64_t>;

namespace {
struct Entry {
  int64_t row, column;
  /// The index of its value.
  int64_t source;

  auto operator<=>(const Entry &) const = default;
};
} // namespace

static Result<std::vector<char>> download(const QueueContext &context,
                                          const Array &array, int64_t count) {
  std::vector<char> bytes(count * array.elementBytes);
  GPURUNNER_TRY(context.transfer(bytes.data(), array.data, bytes.size()));
  return bytes;
}

/// Indices are unsigned, and this machine is little-endian.
static Result<Indices> readIndices(const QueueContext &context,
                                   const Array &array, int64_t count) {
  GPURUNNER_LET(bytes, download(context, array, count));
  Indices indices(count);
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(&indices[i], &bytes[i * array.elementBytes],
                array.elementBytes);
  return indices;
}

static Status writeIndices(const QueueContext &context, const Array &array,
                           const Indices &indices) {
  int64_t width = array.elementBytes;
  std::vector<char> bytes(indices.size() * width);
  for (size_t i = 0; i < indices.size(); ++i) {
    if (width < 8 && indices[i] >> (8 * width))
      return Failure(ExitStatus::Failed,
                     concat("the index ", indices[i], " does not fit in ",
                            8 * width, " bits"));
    std::memcpy(&bytes[i * width], &indices[i], width);
  }
  return context.transfer(array.data, bytes.data(), bytes.size());
}

/// The entries that `matrix` stores, which in BSR are blocks.
static Result<std::vector<Entry>> listEntries(const QueueContext &context,
                                              const Matrix &matrix) {
  GPURUNNER_LET(lengths, matrix.measureArrays());
  GPURUNNER_LET(outer, readIndices(context, matrix.positions, lengths[0]));
  GPURUNNER_LET(inner, readIndices(context, matrix.coordinates, lengths[1]));
  bool isCoo = matrix.format <= Format::CooPairs;
  if (!isCoo && (outer.front() != 0 || outer.back() != matrix.entries ||
                 !std::ranges::is_sorted(outer)))
    return Failure(ExitStatus::Failed,
                   concat("the positions of a sparse operand must rise from 0 "
                          "to its number of entries, ",
                          matrix.entries));

  std::vector<Entry> entries;
  for (int64_t i = 0, line = 0; i < matrix.entries; ++i) {
    while (!isCoo && outer[line + 1] <= i)
      ++line;
    Entry entry{isCoo ? 0 : line, inner[i], i};
    if (matrix.format == Format::Coo)
      entry.row = outer[i];
    else if (matrix.format == Format::CooPairs)
      entry = {inner[2 * i], inner[2 * i + 1], i};
    else if (matrix.format == Format::Csc)
      std::swap(entry.row, entry.column);
    if (uint64_t(entry.row) >= uint64_t(matrix.rows) ||
        uint64_t(entry.column) >= uint64_t(matrix.columns))
      return Failure(ExitStatus::Failed,
                     concat("a sparse operand of ", matrix.rows, "x",
                            matrix.columns, " has an entry at (", entry.row,
                            ", ", entry.column, ")"));
    entries.push_back(entry);
  }
  return entries;
}

/// The single elements of `matrix` or of its transpose, row by row.
static Result<std::vector<Entry>> listElements(const QueueContext &context,
                                               const Matrix &matrix,
                                               bool transpose) {
  GPURUNNER_LET(blocks, listEntries(context, matrix));
  std::vector<Entry> elements;
  for (Entry block : blocks)
    for (int64_t i = 0; i < matrix.blockRows; ++i)
      for (int64_t j = 0; j < matrix.blockColumns; ++j)
        elements.push_back({block.row * matrix.blockRows + i,
                            block.column * matrix.blockColumns + j,
                            int64_t(elements.size())});
  if (transpose)
    for (Entry &element : elements)
      std::swap(element.row, element.column);
  std::ranges::sort(elements);
  return elements;
}

Status OwnedCsr::allocate(const QueueContext &context, Array &array,
                          int64_t elementBytes, int64_t count) {
  GPURUNNER_LET(block, context.allocate(count * elementBytes));
  array = {block->address, elementBytes, count};
  memory.push_back(std::move(block));
  return {};
}

Result<OwnedCsr> sparse::convertToCsr(const QueueContext &context,
                                      const Matrix &matrix, bool transpose) {
  int64_t count = matrix.countValues(), width = matrix.values.elementBytes;
  if (std::max({matrix.height(), matrix.width(), count}) >= INT32_MAX)
    return Failure(ExitStatus::Unavailable,
                   "cuSPARSE needs 32-bit indices for this op, and a sparse "
                   "operand is too large for them");
  OwnedCsr copy{
      {{Format::Csr, matrix.element, matrix.height(), matrix.width(), count}}};
  Matrix &csr = copy.matrix;
  if (transpose)
    std::swap(csr.rows, csr.columns);

  GPURUNNER_LET(elements, listElements(context, matrix, transpose));
  GPURUNNER_LET(original, download(context, matrix.values, count));
  Indices positions(csr.rows + 1), coordinates;
  std::vector<char> values;
  for (auto [row, column, source] : elements) {
    if (positions[row + 1]++ && coordinates.back() == column && !copy.duplicate)
      copy.duplicate =
          transpose ? std::pair(column, row) : std::pair(row, column);
    coordinates.push_back(column);
    std::copy_n(&original[source * width], width, std::back_inserter(values));
    copy.sources.push_back(source);
  }
  std::partial_sum(positions.begin(), positions.end(), positions.begin());

  GPURUNNER_TRY(copy.allocate(context, csr.positions, 4, csr.rows + 1));
  GPURUNNER_TRY(copy.allocate(context, csr.coordinates, 4, count));
  GPURUNNER_TRY(copy.allocate(context, csr.values, width, count));
  GPURUNNER_TRY(writeIndices(context, csr.positions, positions));
  GPURUNNER_TRY(writeIndices(context, csr.coordinates, coordinates));
  GPURUNNER_TRY(
      context.transfer(csr.values.data, values.data(), values.size()));
  return copy;
}

Status sparse::writeValuesBack(const QueueContext &context,
                               const OwnedCsr &copy, const Matrix &original) {
  int64_t count = copy.matrix.entries, width = original.values.elementBytes;
  GPURUNNER_LET(sorted, download(context, copy.matrix.values, count));
  std::vector<char> values(sorted.size());
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(&values[copy.sources[i] * width], &sorted[i * width], width);
  return context.transfer(original.values.data, values.data(), values.size());
}

Status sparse::copyCsr(const QueueContext &context, const Matrix &to,
                       const Matrix &from) {
  auto copy = [&](const Array &target, const Array &source) -> Status {
    if (!source.capacity)
      return {};
    if (target.elementBytes == source.elementBytes)
      return context.queue.copy(target.data, source.data,
                                {source.capacity * source.elementBytes});
    GPURUNNER_LET(indices, readIndices(context, source, source.capacity));
    return writeIndices(context, target, indices);
  };
  GPURUNNER_TRY(copy(to.positions, from.positions));
  GPURUNNER_TRY(copy(to.coordinates, from.coordinates));
  return copy(to.values, from.values);
}
