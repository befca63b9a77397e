// Makes the host's LLVM IR fit to be called by a run.

#ifndef GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H
#define GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H

#include "LLVMTransforms/Passes.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// Adds a function that calls `function` as HostCode::entrySymbol says.
llvm::Function *addWordsWrapper(llvm::Function &function, bool hasResults);
/// Adds a function that takes the place of llvm.global_ctors or its twin.
llvm::Function *addStructorCalls(llvm::Module &module, bool areConstructors);

/// Tells the runtime the site of each call into it, and after every call that
/// can fail, returns if the run has failed. Coroutines must have been split.
void propagateFailures(llvm::Module &module);

void enterRunInCallbacks(llvm::Module &module);
void prepareHostFunction(llvm::Function &function);
void prepareHostGlobals(llvm::Module &module);

/// All those, the symbols of HostCode unless `entry` is empty, and
/// optimisation.
Status finishHostModule(llvm::Module &module, PassContext &context,
                        llvm::StringRef entry, bool hasResults,
                        unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H
