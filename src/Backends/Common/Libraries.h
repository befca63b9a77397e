// Links libraries of device functions into the LLVM IR of a module of kernels.

#ifndef GPURUNNER_BACKENDS_COMMON_LIBRARIES_H
#define GPURUNNER_BACKENDS_COMMON_LIBRARIES_H

#include "Codegen/Codegen.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpurunner {

/// Links in what `module` uses of a file of bitcode or LLVM assembly, and has
/// all of that inlined, whatever it was compiled with.
Status linkAndInline(llvm::Module &module, const DeviceImage &image,
                     const std::string &path);
/// Links in what `module` uses of a vendor's library, whose names start with
/// `prefix`. The library is looked for only if there is any.
Status linkIfUsed(llvm::Module &module, const DeviceImage &image,
                  llvm::StringRef prefix,
                  llvm::function_ref<Result<std::string>()> find);
/// Links in what `module` uses of assembly that is part of this program.
void linkAssembly(llvm::Module &module, llvm::StringRef assembly);

/// Defines primitive::post, if it is used, on top of a `__gpurunner_sleep`.
void linkMessageRing(llvm::Module &module);

/// Fails at the first use of a symbol that neither the module defines, nor the
/// device as `isProvided` has it.
Status checkAllDefined(const llvm::Module &module, const DeviceImage &image,
                       llvm::function_ref<bool(llvm::StringRef)> isProvided);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_LIBRARIES_H
