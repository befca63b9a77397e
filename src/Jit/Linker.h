// Loads objects into this process with ORC.

#ifndef GPURUNNER_JIT_LINKER_H
#define GPURUNNER_JIT_LINKER_H

#include "contracts/Device.h"

namespace gpurunner {

/// Gives the address of a symbol that an object does not define.
using SymbolResolver = std::function<Result<void *>(const std::string &name)>;

/// The bytes outlive the result. An object that was compiled with `-g` is
/// shown to debuggers and to perf.
Result<std::unique_ptr<LoadedObject>> linkObject(std::string_view bytes,
                                                 const SymbolResolver &resolve);

/// The ObjectLoader for kernels on the CPU.
Result<std::unique_ptr<LoadedObject>> linkKernels(std::string_view bytes);

} // namespace gpurunner

#endif // GPURUNNER_JIT_LINKER_H
