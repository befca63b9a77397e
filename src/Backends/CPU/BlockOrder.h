// A function's basic blocks as a sequence that can be cut into runs.

#ifndef GPURUNNER_BACKENDS_CPU_BLOCKORDER_H
#define GPURUNNER_BACKENDS_CPU_BLOCKORDER_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace gpurunner::cpu {

/// The reachable blocks in a topological order that few edges span: a loop's
/// blocks are adjacent, and the shorter side of a branch comes first.
class BlockOrder {
public:
  explicit BlockOrder(llvm::Function &function);

  auto begin() const { return blocks.begin(); }
  auto end() const { return blocks.end(); }

  /// Whether a loop of at most `size` instructions contains `block`.
  bool isInLoopOfAtMost(llvm::BasicBlock *block, size_t size) const;

  llvm::LoopInfo loops;

private:
  llvm::SetVector<llvm::BasicBlock *> blocks;
  llvm::DenseMap<llvm::Loop *, size_t> sizes;
};

/// Measures the chains of dependent instructions in straight-line code.
struct Chains {
  /// Returns the length of the longest chain that ends in `instruction`.
  unsigned add(llvm::Instruction &instruction);

  llvm::DenseMap<llvm::Value *, unsigned> lengths;
};

/// Splits each block into blocks of about `size` instructions, but not between
/// the load and the store that an atomic became.
void splitLongBlocks(llvm::Function &function, size_t size);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_BLOCKORDER_H
