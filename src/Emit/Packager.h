// Makes one module of LLVM IR of all that a program needs to run by itself.

#ifndef GPURUNNER_EMIT_PACKAGER_H
#define GPURUNNER_EMIT_PACKAGER_H

#include "contracts/Status.h"
#include "loader/Package.h"

#include "llvm/IR/Module.h"

namespace gpurunner {

struct PackageRequest {
  /// Its host code is bitcode, and its images do not count.
  const CompiledProgram &program;
  /// Their images are bitcode for the CPU, and for a GPU if clang is to link
  /// them.
  Package package;
  /// Whether there is to be a `main`, if the program has a function for it.
  bool wantsMain = false;
  /// Tells this program's kernels from those of any other.
  std::string digest;
};

Result<std::unique_ptr<llvm::Module>> buildPackage(llvm::LLVMContext &context,
                                                   PackageRequest request);

/// The parts of that, on a module that has the host's code.
struct PackageModule {
  llvm::Module &module;
  Package &package;
  /// For Embedded::symbols.
  std::vector<llvm::Constant *> symbols;
  llvm::Constant *findKernel, *findVariable;

  void addSymbol(const std::string &name, llvm::Constant *address) {
    package.symbols.push_back(name);
    symbols.push_back(address);
  }
};

std::unique_ptr<llvm::Module> readBitcode(llvm::StringRef bytes,
                                          llvm::LLVMContext &context);

/// Embeds the bitcode of `image` in clang's form, and adds `suffix` to the
/// names that the runtime looks for.
void embedForOffload(PackageModule &host, const Variant &variant,
                     DeviceImage &image, const std::string &suffix);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_PACKAGER_H
