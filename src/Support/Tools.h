// Runs other programs, and spells commands for the user to run.

#ifndef GPURUNNER_SUPPORT_TOOLS_H
#define GPURUNNER_SUPPORT_TOOLS_H

#include "contracts/Status.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// A folder that is removed along with this.
class TemporaryDirectory {
public:
  static Result<std::unique_ptr<TemporaryDirectory>> create();
  ~TemporaryDirectory();

  const std::string &getPath() const { return path; }
  std::string getPath(llvm::StringRef name) const {
    return path + "/" + name.str();
  }

private:
  std::string path;
};

struct ToolOutput {
  bool succeeded = false;
  /// Standard output and standard error.
  std::string log;
};

/// Runs a program. Its first argument is its path. Should this process end
/// first, so does the program with all that it started, and `scratch` goes.
Result<ToolOutput> runTool(llvm::ArrayRef<std::string> arguments,
                           const TemporaryDirectory *scratch = nullptr);

/// Spells a word so that a shell takes it as it is.
std::string quoteForShell(llvm::StringRef word);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_TOOLS_H
