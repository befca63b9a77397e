// Steers around what LLVM's NVPTX backend and ptxas get wrong.

#ifndef GPURUNNER_BACKENDS_NVPTX_MISCOMPILES_H
#define GPURUNNER_BACKENDS_NVPTX_MISCOMPILES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// For after optimisation, which would undo it.
void prepareForBackend(llvm::Function &function);
/// The same program, line for line.
std::string prepareForAssembler(llvm::StringRef ptx);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_MISCOMPILES_H
