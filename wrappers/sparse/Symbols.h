// The functions that code on sparse tensors calls.

#ifndef GPURUNNER_SPARSE_SYMBOLS_H
#define GPURUNNER_SPARSE_SYMBOLS_H

#include "core/Symbols.h"

namespace gpurunner::sparse {

/// The parts of libmlir_c_runner_utils that read and write tensors.
void addReaderSymbols(SymbolTable &table);
void addWriterSymbols(SymbolTable &table);
/// The sparse part of libmlir_cuda_runtime.
void addMgpuSymbols(SymbolTable &table);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_SYMBOLS_H
