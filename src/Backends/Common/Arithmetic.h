// Which of a chip's peak rates bounds a kernel.

#ifndef GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H
#define GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H

#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace gpurunner {

/// For KernelInfo::arithmetic, by the names of the functions of `module`, which
/// is yet to be lowered.
std::map<std::string, std::string> classifyArithmetic(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H
