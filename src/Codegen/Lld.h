// Links with the lld that is built into the runner.

#ifndef GPURUNNER_CODEGEN_LLD_H
#define GPURUNNER_CODEGEN_LLD_H

#include "Support/Tools.h"

namespace gpurunner {

/// Returns the bytes of a shared library. `arguments` follow `object` on lld's
/// command line, and `scratch` gets the files.
Result<std::string> linkSharedObject(std::string object,
                                     llvm::ArrayRef<std::string> arguments,
                                     const TemporaryDirectory &scratch);

} // namespace gpurunner

#endif // GPURUNNER_CODEGEN_LLD_H
