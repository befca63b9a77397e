// Links a program with the runtime library, or says how to.

#ifndef GPURUNNER_EMIT_LINK_H
#define GPURUNNER_EMIT_LINK_H

#include "contracts/Status.h"
#include "loader/Package.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner {

/// Return the bytes of a shared library and of an executable, with the runtime
/// in them. The user's `libraries` define what else the host code calls.
Result<std::string> linkLibrary(std::string object,
                                llvm::ArrayRef<std::string> libraries);
Result<std::string> linkExecutable(std::string object,
                                   llvm::ArrayRef<std::string> libraries);

/// The shell command that links the `--emit offload` IR in `path` with Clang.
std::string formatOffloadCommand(const std::string &path,
                                 llvm::ArrayRef<Variant> variants);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_LINK_H
