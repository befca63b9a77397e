// The steps on LLVM IR that the host and the backends share.

#ifndef GPURUNNER_CODEGEN_CODEGEN_H
#define GPURUNNER_CODEGEN_CODEGEN_H

#include "IR/LLVMSites.h"
#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"

#include <optional>

namespace llvm {
class Function;
class LLVMContext;
class Module;
class PassBuilder;
class Target;
class TargetMachine;
class Triple;
} // namespace llvm

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace gpurunner {

/// Translates a module in the LLVM dialect. Its sites become the lines of the
/// debug information. Null after an error has been emitted.
std::unique_ptr<llvm::Module> translate(mlir::ModuleOp module,
                                        llvm::LLVMContext &context,
                                        const llvm::TargetMachine &machine);

/// `triple` is for x86, NVPTX or AMDGPU, whose backend is set up on first use.
const llvm::Target &findLLVMTarget(const llvm::Triple &triple);
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(llvm::StringRef triple, llvm::StringRef cpu,
                    llvm::StringRef features, unsigned optLevel);

/// This machine's processor and its features, as one string for a cache key.
std::string describeHostProcessor();
bool isKnownProcessor(const std::string &processor);

/// `processor` is empty for this machine's own.
std::unique_ptr<llvm::TargetMachine>
createHostMachine(unsigned optLevel, const std::string &processor,
                  const std::vector<std::string> &extraFeatures = {});

/// Runs a pipeline in the syntax of `opt -passes`. `extend` may add names to
/// it.
Status tryPasses(llvm::Module &module, llvm::TargetMachine &machine,
                 llvm::StringRef pipeline,
                 llvm::function_ref<void(llvm::PassBuilder &)> extend);
/// The same for a pipeline of LLVM's own passes that is known to be right.
void runPasses(llvm::Module &module, llvm::TargetMachine &machine,
               llvm::StringRef pipeline);
void runPasses(llvm::Function &function, llvm::StringRef pipeline);
void optimize(llvm::Module &module, llvm::TargetMachine &machine,
              unsigned optLevel);

/// Collects the errors that LLVM reports through `context`.
class ErrorCollector {
public:
  explicit ErrorCollector(llvm::LLVMContext &context);
  ~ErrorCollector();

  /// The first error, at its entry of `sites`.
  Status check(const std::vector<Site> &sites) const;

private:
  llvm::LLVMContext &context;
  std::optional<std::pair<SiteId, std::string>> first;
};

std::string emitCode(llvm::Module &module, llvm::TargetMachine &machine,
                     llvm::CodeGenFileType type);

/// The functions keep the processor of `machine`, whatever compiles them.
std::string emitBitcode(llvm::Module &module,
                        const llvm::TargetMachine &machine);

} // namespace gpurunner

#endif // GPURUNNER_CODEGEN_CODEGEN_H
