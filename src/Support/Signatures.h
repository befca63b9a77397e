// The types of an entry point's arguments and results.

#ifndef GPURUNNER_SUPPORT_SIGNATURES_H
#define GPURUNNER_SUPPORT_SIGNATURES_H

#include "Support/ElementType.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner {

/// The 64-bit words that `type` takes in the packed ABI of
/// HostCode::entrySymbol.
size_t countWords(const ValueType &type);
/// Whether it is a function whose result `mlir-runner` would print.
bool isOneNumber(const Signature &signature);

/// The type in MLIR syntax, without its layout.
std::string formatType(const ValueType &type);

/// Such as "2x?xf32", or "f32" for rank 0.
std::string formatType(ElementType element, llvm::ArrayRef<int64_t> shape);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_SIGNATURES_H
