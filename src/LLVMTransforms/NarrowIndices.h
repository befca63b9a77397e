// Compares and multiplies indices in 32 bits, where they are known to fit.

#ifndef GPURUNNER_LLVMTRANSFORMS_NARROWINDICES_H
#define GPURUNNER_LLVMTRANSFORMS_NARROWINDICES_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// It comes after the optimiser, which would widen them again.
void narrowIndices(llvm::Function &function);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_NARROWINDICES_H
