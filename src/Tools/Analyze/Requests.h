// What one memory instruction of a subgroup costs.

#ifndef GPURUNNER_TOOLS_ANALYZE_REQUESTS_H
#define GPURUNNER_TOOLS_ANALYZE_REQUESTS_H

#include "IR/TraceTable.h"
#include "Target/CoreModel.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <bit>

namespace gpurunner::analysis {

using Addresses = std::array<uint64_t, 64>;

template <typename Visit>
void forEachLane(uint64_t lanes, const Visit &visit) {
  for (; lanes; lanes &= lanes - 1)
    visit(std::countr_zero(lanes));
}

struct Request {
  /// Neither Code nor Branch, nor a fragment's.
  trace::Op op{};
  trace::Variant variant{};
  /// For each lane: a power of two.
  uint32_t bytes = 0;
  uint64_t lanes = 0;
  Addresses addresses;
};

struct Count {
  int64_t actual = 0, ideal = 0;
};

class RequestModel {
public:
  explicit RequestModel(const CoreModel &core);

  Count countWavefronts(const Request &request) const;
  Count countSectors(const Request &request) const;
  /// For an atomic: the most lanes that have one address.
  static Count countSteps(const Request &request);
  /// The wavefronts and the sectors of a `cp.async`.
  std::pair<Count, Count> countCopy(const Request &to,
                                    const Request &from) const;

  const CoreModel core;

private:
  int64_t countConflicts(const Request &request, uint64_t lanes,
                         bool broadcasts) const;
  Count countRetries(Request request) const;
  std::pair<Count, Count> countBypassingCopy(const Request &to,
                                             const Request &from) const;

  /// For stores and loads, by the logarithm of their size.
  std::array<std::array<std::vector<uint64_t>, 5>, 2> phases;
};

/// Visits the requests that NVIDIA's assembler makes of `wmma.load` or
/// `wmma.store`.
void expandFragment(const trace::Instruction &instruction, uint64_t address,
                    uint64_t stride, bool isWorkgroup,
                    llvm::function_ref<void(const Request &)> visit);

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_REQUESTS_H
