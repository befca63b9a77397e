// Turns LLVM's fatal "Cannot select" errors into located diagnostics.

#ifndef GPURUNNER_CODEGEN_INSTRUCTIONSITES_H
#define GPURUNNER_CODEGEN_INSTRUCTIONSITES_H

#include "Codegen/Codegen.h"

namespace gpurunner {

/// Records the sites of a module's functions and intrinsic calls up front.
class InstructionSites {
public:
  explicit InstructionSites(const llvm::Module &module);

  /// Rewords the fatal error `reason`. `machine` names the target.
  Failure explain(llvm::StringRef reason, llvm::StringRef machine,
                  const std::vector<Site> &sites) const;

private:
  /// Substrings to look for in an error, the most specific first.
  std::vector<std::pair<std::string, SiteId>> clues;
};

} // namespace gpurunner

#endif // GPURUNNER_CODEGEN_INSTRUCTIONSITES_H
