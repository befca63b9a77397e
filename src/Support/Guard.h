// Crash recovery for LLVM and MLIR, like llvm::CrashRecoveryContext.

#ifndef GPURUNNER_SUPPORT_GUARD_H
#define GPURUNNER_SUPPORT_GUARD_H

#include "contracts/Status.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Calls `body`, and turns a crash or an LLVM fatal error into a failure.
/// `explain`, if given, builds the failure from a fatal error's message.
/// Whatever `body` was mutating must then be leaked, not destroyed.
Status runGuarded(llvm::function_ref<Status()> body,
                  llvm::function_ref<Failure(llvm::StringRef)> explain = {});

/// Whether runGuarded() has recovered from anything in this process.
bool hasCompilerCrashed();

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_GUARD_H
