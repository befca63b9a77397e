// Builds one LLVM module that holds a whole standalone program.

#ifndef GPURUNNER_EMIT_PACKAGER_H
#define GPURUNNER_EMIT_PACKAGER_H

#include "Emit/WeightSection.h"
#include "contracts/Status.h"
#include "loader/Package.h"

#include "llvm/IR/Module.h"

namespace gpurunner {

struct PackageRequest {
  /// Its host code is bitcode. Its images are ignored in favour of `package`'s.
  const CompiledProgram &program;
  const WeightSection &weights;
  /// CPU images are bitcode, and so are GPU images that Clang will link.
  Package package;
  /// Whether to add a `main`, if the program has a suitable entry point.
  bool wantsMain = false;
  /// Makes kernel symbols unique across programs.
  std::string digest;
};

Result<std::unique_ptr<llvm::Module>> buildPackage(llvm::LLVMContext &context,
                                                   PackageRequest request);

/// The state of buildPackage(). `module` starts as the host code.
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
