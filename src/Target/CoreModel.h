// How a GPU's core serves the instructions of one subgroup, for `analyze`.

#ifndef GPURUNNER_TARGET_COREMODEL_H
#define GPURUNNER_TARGET_COREMODEL_H

#include "contracts/Target.h"

namespace gpurunner {

struct CoreModel {
  static constexpr int64_t bankBytes = 4, maxAccessBytes = 16;

  /// The sets of lanes that workgroup memory serves together, as masks. Only
  /// lanes of one such phase can conflict.
  std::vector<uint64_t> getPhases(int64_t bytes, bool isLoad) const;

  int64_t lanes = 0, banks = 0, sectorBytes = 0;
  /// Whether loads of 16 bytes have AMD's interleaved phases.
  bool interleavesWideLoads = false;
  /// Whether two phases of a load become one if lanes read in pairs.
  bool mergesPairedLoads = false;
  /// In a cycle: the lane slots that it issues, and its f32 multiply-adds.
  int64_t issueLanes = 0, fmaLanes = 0;
  /// The hardware with whose own counts the model's have been compared, or
  /// null.
  const char *comparedWith = nullptr;
};

/// None unless `target` is NVIDIA's or AMD's.
std::optional<CoreModel> findCoreModel(const Target &target);

/// The target's own chip, or else the table's first with its architecture.
std::optional<Chip> findTypicalChip(const Target &target);

} // namespace gpurunner

#endif // GPURUNNER_TARGET_COREMODEL_H
