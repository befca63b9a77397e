// The base class of the backends that go through LLVM IR.

#ifndef GPURUNNER_BACKENDS_COMMON_LLVMBACKEND_H
#define GPURUNNER_BACKENDS_COMMON_LLVMBACKEND_H

#include "Backends/Common/Backend.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner {

class LLVMBackend : public Backend {
public:
  LLVMBackend(Target target, KernelOptions options)
      : target(std::move(target)), options(std::move(options)) {}

  std::vector<std::string> listInputFiles() override {
    return options.bitcodeFiles;
  }
  void populateLowering(mlir::OpPassManager &passes,
                        mlir::ModuleOp module) final;
  Status compile(mlir::ModuleOp module, const KernelJob &job) final;

  virtual Result<std::unique_ptr<llvm::TargetMachine>> createMachine() = 0;
  /// The LLVM IR passes that only this backend has.
  virtual llvm::ArrayRef<LLVMPass> getPasses() const = 0;

protected:
  /// Whether kernels can call the runtime.
  virtual bool runsOnHost() const { return false; }
  bool stopsAtBitcode() const {
    return options.use == ImageUse::Bitcode ||
           (options.use == ImageUse::Package && runsOnHost());
  }

  /// Adds the passes that lower kernels to the LLVM dialect.
  virtual void populateTargetLowering(mlir::OpPassManager &passes,
                                      mlir::ModuleOp module) = 0;
  /// Defines the primitives, links libraries, and makes entry points of the
  /// kernels.
  virtual Status link(llvm::Module &module, PassContext &context) = 0;
  /// Fills in the image's bytes and format from the optimised module.
  virtual Status emit(llvm::Module &module, PassContext &context,
                      const KernelJob &job) = 0;
  /// Takes the place of emit() for ImageUse::Listing; see Listing.h. By default
  /// the text is LLVM's assembly, and what the kernels use is not known.
  virtual Status list(llvm::Module &module, PassContext &context,
                      const KernelJob &job);

  /// Fails unless the target's subgroup size is `size`.
  Status requireSubgroupSize(int64_t size) const;

  const Target target;
  const KernelOptions options;
  /// What link() has to tell the user about this machine.
  std::vector<std::string> notes;

private:
  Status lower(mlir::ModuleOp module, const KernelJob &job);
  Status generate(llvm::Module &module, PassContext &context,
                  const KernelJob &job);
};

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_LLVMBACKEND_H
