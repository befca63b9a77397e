// A compiled program's host code, linked into this process and loaded.

#ifndef GPURUNNER_JIT_LINKEDPROGRAM_H
#define GPURUNNER_JIT_LINKEDPROGRAM_H

#include "Jit/HostSymbols.h"
#include "loader/LoadedProgram.h"

namespace gpurunner {

/// Call link() and then load(). It needs no compiler. Unless canBeDestroyed(),
/// it has to be leaked, with all that it refers to.
class LinkedProgram {
public:
  /// `program` was compiled from `source`, and outlives this.
  Status link(const CompiledProgram &program, const Source &source,
              llvm::ArrayRef<std::string> sharedLibraries);
  /// Whether link() failed because a shared library could not be loaded.
  bool lacksLibrary() const { return isLibraryMissing; }
  WordsFunction find(const std::string &symbol) const {
    return reinterpret_cast<WordsFunction>(*host->find(symbol));
  }

  /// As LoadedProgram::load(), but fills in what `how` says of the host's code.
  Status load(const FoundDevice &found, std::unique_ptr<Device> device,
              LoadOptions how);
  /// Null before load().
  LoadedProgram *getLoaded() const { return loaded.get(); }
  bool canBeDestroyed() const { return !loaded || loaded->canBeDestroyed(); }

private:
  const CompiledProgram *program = nullptr;
  HostSymbols symbols;
  std::unique_ptr<LoadedObject> host;
  std::unique_ptr<LoadedProgram> loaded;
  bool isLibraryMissing = false;
};

/// Loading is serial, but a driver can compile several images at once.
void precompile(Device &device, llvm::ArrayRef<DeviceImage> images);

/// For a program that LoadedProgram::isHalfSanitized().
Diagnostic noteHalfSanitized();

} // namespace gpurunner

#endif // GPURUNNER_JIT_LINKEDPROGRAM_H
