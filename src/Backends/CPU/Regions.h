// Splits a thread's code into barrier-free regions, each of which can run for
// one thread of the block after another.

#ifndef GPURUNNER_BACKENDS_CPU_REGIONS_H
#define GPURUNNER_BACKENDS_CPU_REGIONS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace gpurunner::cpu {

/// The alloca that reg2mem made for a value that is live across basic blocks.
struct Slot {
  llvm::AllocaInst *variable;
  /// Whether one copy serves all threads.
  bool isUniform;
};

/// The code from one boundary to the next. Regions may share basic blocks.
struct Region {
  /// The first is the region's entry.
  llvm::SetVector<llvm::BasicBlock *> blocks;
  /// The region's single exit, which runs once per block of threads. It holds
  /// only a return, the jump that replaced a sync point, or a uniform branch
  /// with the load of its condition.
  llvm::BasicBlock *boundary = nullptr;
  /// The live-in slots that it accesses, and the live-out slots that it writes.
  llvm::SmallVector<Slot> inputs, outputs;
  /// The inputs that it writes.
  llvm::SmallVector<Slot> overwritten;
  /// The slots of which this is the first region, or the last, in the order of
  /// Regions::byStart, that they are live into or out of.
  llvm::SmallVector<Slot> born, dying;
};

struct Regions {
  /// Holds only the slots' allocas, and branches to the first region.
  llvm::BasicBlock *entry;
  /// Keyed by entry block.
  llvm::MapVector<llvm::BasicBlock *, Region> byStart;
};

/// Forms the regions, and demotes to slots all values that cross basic blocks.
/// `function` must have one return and no allocas. Fails if a sync point is a
/// yield, or is under divergent control flow.
std::optional<Regions> splitIntoRegions(llvm::Function &function,
                                        int64_t subgroupSize);

/// Adds barriers that keep the regions of `function` short.
void splitLongRegions(llvm::Function &function);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_REGIONS_H
