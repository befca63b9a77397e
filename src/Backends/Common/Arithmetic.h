// Determines which of a chip's peak arithmetic rates applies to a kernel.

#ifndef GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H
#define GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H

#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace gpurunner {

/// KernelInfo::arithmetic by function name. `module` must not be lowered yet.
std::map<std::string, std::string> classifyArithmetic(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_ARITHMETIC_H
