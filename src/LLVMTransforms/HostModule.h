// The passes on the LLVM IR of host code.

#ifndef GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H
#define GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H

#include "LLVMTransforms/Passes.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// Enough for any access that a kernel can make to a buffer.
inline constexpr uint64_t bufferAlignment = 64;

/// Wraps `function` in the calling convention of HostCode::entrySymbol.
llvm::Function *addWordsWrapper(llvm::Function &function, bool hasResults);
/// Replaces llvm.global_ctors or llvm.global_dtors with a function.
llvm::Function *addStructorCalls(llvm::Module &module, bool areConstructors);

/// Records the site before each fallible runtime call, and adds an early return
/// after each call that may fail the run. Coroutines must have been split.
void propagateFailures(llvm::Module &module);

/// Moves long lists of calls of outlined ops into functions of a bounded size,
/// which are not optimised.
Status splitGlue(llvm::Module &module, PassContext &context);

void enterRunInCallbacks(llvm::Module &module);
void prepareHostFunction(llvm::Function &function);
void prepareHostGlobals(llvm::Module &module);

/// Asks for a wrapper of `function`, named `symbol`.
struct HostEntry {
  std::string function, symbol;
  bool hasResults;
};

/// Runs the passes above, and optimises. Given `entries`, it first adds them
/// and those for the structors, and internalizes all else.
Status finishHostModule(llvm::Module &module, PassContext &context,
                        const std::optional<std::vector<HostEntry>> &entries,
                        unsigned optLevel);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_HOSTMODULE_H
