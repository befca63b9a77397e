// Our passes on LLVM IR, which run by name in LLVM's own pipelines.

#ifndef GPURUNNER_LLVMTRANSFORMS_PASSES_H
#define GPURUNNER_LLVMTRANSFORMS_PASSES_H

#include "Codegen/Codegen.h"
#include "IR/LaunchFacts.h"
#include "Options/Options.h"

#include "llvm/IR/Module.h"

#include <any>

namespace gpurunner {

struct PassContext;

/// A row of a table of passes.
struct LLVMPass {
  llvm::StringLiteral name, description;
  Status (*run)(llvm::Module &module, PassContext &context);
};

/// Those that the host and the backends share.
llvm::ArrayRef<LLVMPass> getSharedLLVMPasses();

/// What passes know beside the IR.
struct PassContext {
  /// Runs a pipeline of ours and LLVM's. Ours are module passes, and none
  /// runs after one has failed.
  Status run(llvm::Module &module, llvm::StringRef pipeline);

  /// In the order of `image.kernels`.
  llvm::SmallVector<llvm::Function *> getKernels(llvm::Module &module) const;

  /// What one of a backend's passes leaves for the next.
  template <typename State>
  State &get() {
    return state.has_value() ? *std::any_cast<State>(&state)
                             : state.emplace<State>();
  }

  llvm::TargetMachine &machine;
  const KernelOptions &options;
  /// For the host, these two are empty.
  const Target &target;
  DeviceImage &image;
  /// The backend's own.
  llvm::ArrayRef<LLVMPass> passes;
  /// By the names of the kernels.
  std::map<std::string, LaunchFacts> facts;
  /// For `--timing`.
  std::vector<std::string> remarks;
  std::any state;
};

/// Each makes the body of a pass of a rewrite that cannot fail.
template <auto Rewrite>
Status onModule(llvm::Module &module, PassContext &) {
  Rewrite(module);
  return {};
}
template <auto Rewrite>
Status onFunctions(llvm::Module &module, PassContext &) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration())
      Rewrite(function);
  return {};
}
template <auto Rewrite>
Status onKernels(llvm::Module &module, PassContext &context) {
  for (llvm::Function *kernel : context.getKernels(module))
    Rewrite(*kernel);
  return {};
}

/// Moves to the entry block the `alloca`s of a constant size that are provably
/// dead when they run again. In a loop, LLVM would let them pile up.
void hoistAllocas(llvm::Function &function);

/// Tells the sanitizer of each access and fence. LLVM must not have optimised
/// yet.
void instrumentAccesses(llvm::Module &module);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_PASSES_H
