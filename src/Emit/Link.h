// Links a program with the runtime library, or says how to.

#ifndef GPURUNNER_EMIT_LINK_H
#define GPURUNNER_EMIT_LINK_H

#include "contracts/Status.h"
#include "loader/Package.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner {

/// Returns the bytes of an executable or a shared library with the runtime in
/// it. The user's `libraries` define what else the host code calls.
Result<std::string> linkProgram(std::string object, bool isShared,
                                llvm::ArrayRef<std::string> libraries);

/// The shell command that links the `--emit offload` IR in `path` with Clang.
std::string formatOffloadCommand(const std::string &path,
                                 llvm::ArrayRef<Variant> variants);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_LINK_H
