// Fast conversion of packed narrow integers to floats.

#ifndef GPURUNNER_BACKENDS_NVPTX_DEQUANTIZE_H
#define GPURUNNER_BACKENDS_NVPTX_DEQUANTIZE_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpurunner {

/// Rewrites `sitofp` and `uitofp` on vectors of 2, 4 or 8 bits that are packed
/// already. The results are the same. Must run after the optimiser.
void convertPackedIntegers(llvm::Function &function);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_DEQUANTIZE_H
