// Translation to LLVM IR, pass pipelines and code emission, for host and device
// code alike.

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

/// Translates a module in the LLVM dialect, encoding each op's SiteId as its
/// debug line number. Returns null after emitting an error.
std::unique_ptr<llvm::Module> translate(mlir::ModuleOp module,
                                        llvm::LLVMContext &context,
                                        const llvm::TargetMachine &machine);

/// `triple` is for x86, NVPTX or AMDGPU, whose backend is set up on first use.
const llvm::Target &findLLVMTarget(const llvm::Triple &triple);
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(llvm::StringRef triple, llvm::StringRef cpu,
                    llvm::StringRef features, unsigned optLevel);

bool isKnownProcessor(const std::string &processor);

/// `processor` is empty for this machine's own.
std::unique_ptr<llvm::TargetMachine>
createHostMachine(unsigned optLevel, const std::string &processor,
                  const std::vector<std::string> &extraFeatures = {});

/// Runs an `opt -passes` pipeline. `extend` may register more passes.
Status tryPasses(llvm::Module &module, llvm::TargetMachine &machine,
                 llvm::StringRef pipeline,
                 llvm::function_ref<void(llvm::PassBuilder &)> extend);
/// Runs a pipeline of LLVM's own passes, which must parse.
void runPasses(llvm::Module &module, llvm::TargetMachine &machine,
               llvm::StringRef pipeline);
void runPasses(llvm::Function &function, llvm::TargetMachine &machine,
               llvm::StringRef pipeline);
void runPasses(llvm::Function &function, llvm::StringRef pipeline);

/// Collects the errors that LLVM reports through `context`.
class ErrorCollector {
public:
  explicit ErrorCollector(llvm::LLVMContext &context);
  ~ErrorCollector();

  /// Fails with the first error, located through `sites`.
  Status check(const std::vector<Site> &sites) const;

private:
  llvm::LLVMContext &context;
  std::optional<std::pair<SiteId, std::string>> first;
};

std::string emitCode(llvm::Module &module, llvm::TargetMachine &machine,
                     llvm::CodeGenFileType type);

/// Records the CPU and features of `machine` in each function's attributes.
std::string emitBitcode(llvm::Module &module,
                        const llvm::TargetMachine &machine);

} // namespace gpurunner

#endif // GPURUNNER_CODEGEN_CODEGEN_H
