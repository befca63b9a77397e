// What becomes of the sites in a GPU's code.

#ifndef GPURUNNER_LLVMTRANSFORMS_LINEINFO_H
#define GPURUNNER_LLVMTRANSFORMS_LINEINFO_H

#include "contracts/CompiledProgram.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpurunner {

/// Turns the sites into lines of `file`, for debuggers and profilers, or drops
/// them if that is empty.
void replaceSitesByLines(llvm::Module &module, DeviceImage &image,
                         const std::string &file);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_LINEINFO_H
