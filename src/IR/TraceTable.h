// What the trace points of a kernel stand for. The CPU backend writes the table
// beside the traced version of a kernel, and `analyze` reads it.

#ifndef GPURUNNER_IR_TRACETABLE_H
#define GPURUNNER_IR_TRACETABLE_H

#include "contracts/Diagnostic.h"
#include "core/Serialization.h"

namespace gpurunner::trace {

inline constexpr uint32_t warpsPerGroup = 4;

/// Each lane passes a point a value and an extra.
enum class Op : uint8_t {
  /// The start of a basic block.
  Code,
  /// The value tells its successors apart.
  Branch,
  // The value is an address, or 0 for a lane that is masked off.
  /// For these three, the extra is where the buffer starts, if that is known.
  Load,
  Store,
  Atomic,
  /// `ldmatrix` or `stmatrix`, in which 8 lanes name the rows of each matrix.
  LoadRows,
  StoreRows,
  /// `cp.async`. The extra is the source, or 0 if it reads nothing.
  Copy,
  /// `wmma.load` or `wmma.store`. The extra is the stride, in elements.
  LoadFragment,
  StoreFragment,
  /// A `wgmma`, which reads `count` wavefronts for its four warps together.
  ReadTiles,
};

enum class Variant : uint8_t {
  Plain,
  /// A Copy that does not pass through the first-level cache.
  BypassesCache,
  /// An Atomic that, on workgroup memory, is a loop of compare-and-swap.
  Retried,
  /// A compare-and-swap, which passes through the banks twice.
  Swap,
  /// An Atomic that adds 1 and has no result, for which lanes are counted.
  Increment,
};

/// One instruction, as the target has it.
struct Instruction {
  Op op{};
  /// What a lane accesses, or for a fragment one element's.
  uint8_t bytes = 0;
  /// The matrices of LoadRows and StoreRows.
  uint8_t count = 0;
  // For a fragment, whose lines are its contiguous rows or columns:
  uint8_t numLines = 0, lineLength = 0;
  bool isAccumulator = false;
  /// Whether a lane's consecutive elements lie along a line.
  bool runsAlongLines = false;
  Variant variant{};
};

/// What one line of the source has in a basic block.
struct Weight {
  SiteId site = 0;
  uint32_t instructions = 0;
  /// Each lane's on floats, and the whole subgroup's in matrix instructions.
  uint32_t operations = 0, matrixOperations = 0;
};

/// The layout of the memref that an op accesses. 0 is unknown.
struct Rows {
  uint32_t elementBytes = 0, strideBytes = 0;
  /// What the op moves for each thread, if that is a vector.
  uint32_t vectorBytes = 0;
};

struct Point {
  Instruction instruction;
  /// 0 for a branch that only the emulation has.
  SiteId site = 0;
  Rows rows;
  /// For Op::Code.
  std::vector<Weight> weights;
};

struct Table {
  std::string arch;
  SiteId site = 0;
  /// Whether no block can tell what the others do, or in which order.
  bool hasIndependentBlocks = false;
  /// A call that could not be inlined, and so is not traced, or 0.
  SiteId untracedCall = 0;
  /// In reverse post-order.
  std::vector<Point> points;
};

GPURUNNER_MEMBERS(Instruction, op, bytes, count, numLines, lineLength,
                  isAccumulator, runsAlongLines, variant)
GPURUNNER_MEMBERS(Weight, site, instructions, operations, matrixOperations)
GPURUNNER_MEMBERS(Rows, elementBytes, strideBytes, vectorBytes)
GPURUNNER_MEMBERS(Point, instruction, site, rows, weights)
GPURUNNER_MEMBERS(Table, arch, site, isIndependent, untracedCall, points)

} // namespace gpurunner::trace

#endif // GPURUNNER_IR_TRACETABLE_H
