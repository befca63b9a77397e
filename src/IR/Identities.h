// The identity elements of reductions.

#ifndef GPURUNNER_IR_IDENTITIES_H
#define GPURUNNER_IR_IDENTITIES_H

#include "IR/Emitter.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace gpurunner {

/// `type` is a number, or a vector of them. A float must have at least 16 bits.
mlir::Value buildIdentity(Emitter &emit, mlir::vector::CombiningKind kind,
                          mlir::Type type);

} // namespace gpurunner

#endif // GPURUNNER_IR_IDENTITIES_H
