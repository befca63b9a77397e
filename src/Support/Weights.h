// Lays out a program's weights in memory, and writes their values there.

#ifndef GPURUNNER_SUPPORT_WEIGHTS_H
#define GPURUNNER_SUPPORT_WEIGHTS_H

#include "contracts/CompiledProgram.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// The places of weights that lie side by side in one block.
struct WeightLayout {
  explicit WeightLayout(llvm::ArrayRef<Weight> weights);

  std::vector<uint64_t> offsets;
  uint64_t size = 0, alignment = 1;
};

/// Decodes `size` pairs of hexadecimal digits. Other characters give some byte
/// too.
void decodeHex(const char *digits, size_t size, char *to);

/// Writes the value of `weight` to zeroed memory. `source` is the contents of
/// the file that it was compiled from.
void writeWeight(const Weight &weight, llvm::StringRef source, char *to);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_WEIGHTS_H
