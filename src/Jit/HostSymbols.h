// Where the symbols that host code imports come from.

#ifndef GPURUNNER_JIT_HOSTSYMBOLS_H
#define GPURUNNER_JIT_HOSTSYMBOLS_H

#include "core/SharedLibrary.h"
#include "core/Symbols.h"

namespace gpurunner {

/// The user's libraries come first, then the runtime, then the C library.
class HostSymbols {
public:
  ~HostSymbols();

  /// Takes an entry of `--shared-libs`.
  Status addLibrary(const std::string &path);
  /// Null if there is no such symbol.
  void *find(const std::string &name);

  static Failure reportMissing(const std::string &name);

  /// Whether `path` names one of upstream's runtime libraries, which are built
  /// in.
  static bool isStockLibrary(const std::string &path);

private:
  SymbolTable exported;
  std::vector<SharedLibrary> libraries;
  /// Loaded only for a symbol that is not built in.
  std::vector<std::string> stockLibraries;
};

} // namespace gpurunner

#endif // GPURUNNER_JIT_HOSTSYMBOLS_H
