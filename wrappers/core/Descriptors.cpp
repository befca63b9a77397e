// Checks memref descriptors passed from C against their types. Compiled code
// folds static sizes, strides and offsets, and would not notice a mismatch.

#include "core/Descriptors.h"
#include "contracts/RuntimeCalls.h"
#include "contracts/ValueType.h"
#include "core/Run.h"

using namespace gpurunner;

std::string gpurunner::findMismatch(MemRefHeader &descriptor, int64_t offset,
                                    std::span<const int64_t> sizes,
                                    const int64_t *strides) {
  std::span ownSizes(reinterpret_cast<int64_t *>(&descriptor + 1),
                     sizes.size());
  std::span ownStrides(ownSizes.end(), sizes.size());
  auto differs = [](int64_t own, int64_t stated) {
    return stated != ValueType::dynamic && own != stated;
  };

  for (size_t i = 0; i < sizes.size(); ++i) {
    if (differs(ownSizes[i], sizes[i]))
      return concat("the size ", ownSizes[i], " in dimension ", i,
                    ", but its type says ", sizes[i]);
    if (ownSizes[i] < 0)
      return concat("the negative size ", ownSizes[i], " in dimension ", i);
  }

  bool isEmpty = std::ranges::count(ownSizes, 0);
  if (differs(descriptor.offset, offset)) {
    if (!isEmpty)
      return concat("the offset ", descriptor.offset, ", but its type says ",
                    offset);
    descriptor.offset = offset;
  }

  uint64_t dense = 1;
  for (size_t i = sizes.size(); i--; dense *= ownSizes[i]) {
    int64_t stride = strides ? strides[i] : int64_t(dense);
    if (!differs(ownStrides[i], stride))
      continue;
    if (!isEmpty && ownSizes[i] > 1)
      return concat("the stride ", ownStrides[i], " in dimension ", i,
                    ", but its type's layout needs ", stride);
    ownStrides[i] = stride;
  }
  return "";
}

void gpurunner::gpurunnerCheckDescriptor(MemRefHeader *descriptor,
                                         int64_t number, int64_t rank,
                                         int64_t offset, const int64_t *sizes,
                                         const int64_t *strides) {
  std::string mismatch =
      findMismatch(*descriptor, offset, std::span(sizes, rank), strides);
  if (!mismatch.empty())
    Run::current().fail(
        Failure(ExitStatus::Failed,
                concat("the descriptor of arg", number, " has ", mismatch))
            .note("a type leaves open what it spells as '?', as in "
                  "memref<?xf32, strided<[?], offset: ?>>"));
}
