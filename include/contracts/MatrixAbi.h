// Describes a matrix instruction to the runtime code that emulates it.

#ifndef GPURUNNER_CONTRACTS_MATRIXABI_H
#define GPURUNNER_CONTRACTS_MATRIXABI_H

#include <cstdint>

namespace gpurunner::matrix {

/// The format of a matrix's elements.
enum class Element : uint8_t {
  F64,
  F32,
  /// An f32 of which only the top 19 bits count.
  TF32,
  F16,
  BF16,
  E4M3,
  E5M2,
  E4M3FNUZ,
  E5M2FNUZ,
  S32,
  S8,
  U8,
  S4,
  U4,
  B1,
};

constexpr unsigned getWidth(Element element) {
  constexpr uint8_t widths[] = {64, 32, 32, 16, 16, 8, 8, 8,
                                8,  32, 8,  8,  4,  4, 1};
  return widths[unsigned(element)];
}

/// How the products and the accumulator of floats are summed.
enum class Arithmetic : uint8_t {
  /// A chain of fused multiply-adds in f32, or in f64 for f64.
  Fused,
  /// Bit for bit as an H100's `mma.sync` and `wmma`.
  HopperWarp,
  /// Bit for bit as an H100's `wgmma`.
  HopperWarpgroup,
};

/// D = A * B + C, where A is m x k and B is k x n.
struct Product {
  uint16_t m, n, k;
  Element a, b, c, d;
  Arithmetic arithmetic;
  /// Whether an integer result is clamped, and does not wrap.
  bool saturates = false;
  /// Whether single bits are multiplied by xor, and not by and.
  bool xors = false;
  bool negatesA = false, negatesB = false;
  /// Fills what would be padding.
  uint8_t reserved = 0;
};

/// A product whose operands are spread over the registers of a subgroup. In
/// memory, the layout of each operand follows it: for each lane and each of its
/// elements a uint16_t, that element's index in the row-major matrices.
struct Instruction {
  /// The index of an element that is part of no matrix.
  static constexpr uint16_t unused = UINT16_MAX;

  /// With Metadata, A is 2:4 sparse, and has half of its columns. For each slot
  /// of A, the metadata has two bits: its place among four slots of the whole.
  enum Operand : uint8_t { A, B, C, Metadata, NumOperands };
  /// The bits of a slot.
  static constexpr unsigned getSlotWidth(Element a) {
    return getWidth(a) < 16 ? 8 : 16;
  }

  Product product;
  /// The number of independent products, whose matrices follow each other.
  uint16_t numBatches;
  uint16_t numLanes;
  /// For each operand: a lane's elements, and the byte of its registers at
  /// which they start, packed from the lowest bit. D takes the place of C.
  uint16_t counts[NumOperands], offsets[NumOperands];
};

/// A product of a warpgroup, whose A and B are in workgroup memory.
struct Wgmma {
  Product product;
  /// Whether A is contiguous along m, and B along n, rather than along k.
  bool transposesA, transposesB;
  /// If not, C is 0.
  bool accumulates;
  uint8_t reserved = 0;
};

} // namespace gpurunner::matrix

#endif // GPURUNNER_CONTRACTS_MATRIXABI_H
