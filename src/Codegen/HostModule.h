// Makes the host's LLVM IR fit to be called by a run.

#ifndef GPURUNNER_CODEGEN_HOSTMODULE_H
#define GPURUNNER_CODEGEN_HOSTMODULE_H

#include "Codegen/Codegen.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// Adds a function that calls `function` as HostCode::entrySymbol says.
llvm::Function *addWordsWrapper(llvm::Function &function, bool hasResults);
/// Adds a function that takes the place of llvm.global_ctors or its twin.
llvm::Function *addStructorCalls(llvm::Module &module, bool areConstructors);

/// Tells the runtime the site of each call into it, and after every call that
/// can fail, returns if the run has failed. Coroutines must have been split.
void propagateFailures(llvm::Module &module);

/// That, HostCode::entrySymbol unless `entry` is empty, and optimisation.
void finishHostModule(llvm::Module &module, llvm::TargetMachine &machine,
                      llvm::StringRef entry, bool hasResults,
                      unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_CODEGEN_HOSTMODULE_H
