// The workarounds for LLVM's backends and for ptxas.

#ifndef GPURUNNER_TRANSFORMS_WORKAROUNDS_LLVMPASSES_H
#define GPURUNNER_TRANSFORMS_WORKAROUNDS_LLVMPASSES_H

#include "contracts/CompiledProgram.h"

#include "llvm/IR/Module.h"

namespace gpurunner {

/// Serves the `alloca`s that are not a part of the frame from an array that is.
/// Adds the assertions that it has room to `messages`.
void lowerDynamicAllocas(llvm::Function &function,
                         std::vector<DeviceMessage> &messages);

// These come after optimisation, which would undo them.
void packOddVectors(llvm::Module &module);
void rewriteCastsForX86(llvm::Module &module);
void widenBoolCasts(llvm::Function &function);

/// The same program, line for line.
std::string prepareForAssembler(llvm::StringRef ptx);

/// Their conversion to bf16 flushes subnormals, and LLVM takes it for exact.
inline constexpr const char *withoutInexactX86Features =
    ",-avx512bf16,-avxneconvert";

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_WORKAROUNDS_LLVMPASSES_H
