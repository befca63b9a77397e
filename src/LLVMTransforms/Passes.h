// Registers our LLVM IR passes by name, for use in `opt`-style pipelines.

#ifndef GPURUNNER_LLVMTRANSFORMS_PASSES_H
#define GPURUNNER_LLVMTRANSFORMS_PASSES_H

#include "Codegen/Codegen.h"
#include "IR/LaunchFacts.h"
#include "Options/Options.h"

#include "llvm/IR/Module.h"

#include <any>

namespace gpurunner {

struct PassContext;

struct LLVMPass {
  llvm::StringLiteral name, description;
  Status (*run)(llvm::Module &module, PassContext &context);
};

/// The passes that the host and all backends share.
llvm::ArrayRef<LLVMPass> getSharedLLVMPasses();

/// The state that passes have besides the IR.
struct PassContext {
  /// Runs a pipeline that may mix our passes with LLVM's. Ours are module
  /// passes, and are skipped once one of them has failed.
  Status run(llvm::Module &module, llvm::StringRef pipeline);

  /// In the order of `image.kernels`.
  llvm::SmallVector<llvm::Function *> getKernels(llvm::Module &module) const;

  /// The size of every launch's grid, or zeros if that is not known.
  Dim3 getGrid(const KernelInfo &kernel) const {
    auto known = facts.find(kernel.name);
    return known == facts.end() ? Dim3{} : known->second.grid;
  }

  /// State that a backend's passes share. A context holds only one type of it.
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
  /// The backend's own passes.
  llvm::ArrayRef<LLVMPass> passes;
  /// Keyed by kernel name.
  std::map<std::string, LaunchFacts> facts;
  /// For `--timing`.
  std::vector<std::string> remarks;
  std::any state;
};

/// Adaptors from a rewrite that cannot fail to LLVMPass::run.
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

/// Hoists constant-size allocas to the entry block, unless they may outlive a
/// loop iteration. Left in a loop, they grow the stack on every iteration.
void hoistAllocas(llvm::Function &function);

/// Must run before the optimiser, which may remove or merge accesses.
void instrumentAccesses(llvm::Module &module);

/// Must run after the optimiser, which would widen the operations again.
void narrowIndices(llvm::Function &function);

/// Turns sites into lines of the options' `lineInfoFile`, or strips them if it
/// is empty.
Status replaceSites(llvm::Module &module, PassContext &context);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_PASSES_H
