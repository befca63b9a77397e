// Keeps a failure inside LLVM or MLIR from ending the process.

#ifndef GPURUNNER_SUPPORT_GUARD_H
#define GPURUNNER_SUPPORT_GUARD_H

#include "contracts/Status.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Calls `body`. A crash in it becomes an internal error, and so does a fatal
/// error of LLVM's, unless `explain` is there to make something of its text.
/// After either, what `body` was changing is fit only to be leaked.
Status runGuarded(llvm::function_ref<Status()> body,
                  llvm::function_ref<Failure(llvm::StringRef)> explain = {});

/// Whether either has happened in this process.
bool hasCompilerCrashed();

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_GUARD_H
