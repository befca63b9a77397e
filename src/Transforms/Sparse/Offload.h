// What the passes that put sparse work on the device share.

#ifndef GPURUNNER_TRANSFORMS_SPARSE_OFFLOAD_H
#define GPURUNNER_TRANSFORMS_SPARSE_OFFLOAD_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// For an op that stays on the host, though `--sparse` asks for the device.
void warnOfHost(mlir::Location place, llvm::StringRef reason);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_SPARSE_OFFLOAD_H
