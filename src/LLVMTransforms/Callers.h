// The passes that let a failure list its callers.

#ifndef GPURUNNER_LLVMTRANSFORMS_CALLERS_H
#define GPURUNNER_LLVMTRANSFORMS_CALLERS_H

#include "LLVMTransforms/Passes.h"

namespace gpurunner {

/// Keeps the optimiser from losing the frames and the sites of calls, and asks
/// for the tables that unwinding needs.
void keepFrames(llvm::Module &module);

/// Appends the sites of the calls that led to it, the innermost first and then
/// zeros, to each message of a failed assertion or check in a kernel's callee.
Status passCallers(llvm::Module &module, PassContext &context);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_CALLERS_H
