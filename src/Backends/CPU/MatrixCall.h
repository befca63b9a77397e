// Turns a subgroup's matrix instruction into one call of the runtime.

#ifndef GPURUNNER_BACKENDS_CPU_MATRIXCALL_H
#define GPURUNNER_BACKENDS_CPU_MATRIXCALL_H

#include "Backends/CPU/EmulatorEmitter.h"

namespace gpurunner::cpu {

/// The place of an element in an operand: A is m x k, B is k x n, C is m x n.
struct Coordinate {
  int64_t row, column;
  int64_t batch = 0;
};

/// One lane's part of an operand.
struct Fragment {
  /// Scalars or 1-D vectors, in which the elements are packed from the lowest
  /// bit.
  llvm::SmallVector<mlir::Value> registers;
  /// The place of element `i` of `lane`, or none if the instruction ignores it.
  /// Several may have one place, if they have the same value.
  std::function<std::optional<Coordinate>(int64_t lane, int64_t i)> locate;
};

/// The layout of ops that specify none: each lane has the next few elements in
/// row-major order, repeated if it has more. They wrap around at the end.
Fragment inRowOrder(mlir::ValueRange registers, int64_t rows, int64_t columns,
                    int64_t numLanes);

/// Returns the registers of D, which has the layout of C. With no `resultTypes`
/// they have C's types, and the elements that are ignored keep their values.
/// `metadata` is for a sparse A, as matrix::Instruction says.
llvm::SmallVector<mlir::Value>
emitProduct(EmulatorEmitter &emit, const matrix::Product &product,
            int64_t numBatches, const Fragment &a, const Fragment &b,
            const Fragment &c, mlir::TypeRange resultTypes = {},
            const Fragment &metadata = {});

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_MATRIXCALL_H
