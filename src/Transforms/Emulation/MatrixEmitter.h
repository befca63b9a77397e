// Builds a subgroup's matrix product from scalars.

#ifndef GPURUNNER_TRANSFORMS_EMULATION_MATRIXEMITTER_H
#define GPURUNNER_TRANSFORMS_EMULATION_MATRIXEMITTER_H

#include "IR/LaneEmitter.h"

namespace gpurunner {

/// Each lane puts its elements of A and B into scratch memory, and then works
/// out its own elements of the result.
class MatrixEmitter : public LaneEmitter {
public:
  using LaneEmitter::LaneEmitter;

  struct Element {
    Int row, column;
    mlir::Value value;
  };
  using Fragment = llvm::SmallVector<Element>;

  struct Product {
    int64_t m, n, k;
    /// All their values are of the one type that the sums are formed in.
    Fragment a, b, c;
  };

  /// Whether the scratch memory has room for A and B.
  bool fits(const Product &product) const;
  /// The elements of A * B + C, in the places of those of C.
  llvm::SmallVector<mlir::Value> multiply(const Product &product);

  /// Converts a number, and takes an integer to have a sign if `isSigned`.
  mlir::Value convert(mlir::Value value, mlir::Type type, bool isSigned = true);
  /// What a tensor core sees of an f32.
  mlir::Value truncateToTF32(mlir::Value value);
  mlir::Value offset(mlir::Value pointer, mlir::Type element, Int count);
  void syncSubgroup() { syncLanes(mask(-1)); }
};

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_EMULATION_MATRIXEMITTER_H
