// Runs external tools, and quotes shell commands for the user.

#ifndef GPURUNNER_SUPPORT_TOOLS_H
#define GPURUNNER_SUPPORT_TOOLS_H

#include "Support/Descriptor.h"
#include "contracts/Status.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Removed recursively on destruction.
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

/// A process that outlives this one, however that ends, in order to kill its
/// own process group and to remove a folder. Destroying this calls it off.
class Cleaner {
public:
  /// `scratch` may be null.
  static Result<std::unique_ptr<Cleaner>>
  start(const TemporaryDirectory *scratch);
  ~Cleaner();

  pid_t getGroup() const { return process; }

private:
  Cleaner(pid_t process, Descriptor lifeline)
      : process(process), lifeline(std::move(lifeline)) {}

  pid_t process;
  Descriptor lifeline;
};

struct ToolOutput {
  bool succeeded = false;
  /// Standard output and standard error.
  std::string log;
};

/// Runs the program at `arguments[0]`. If this process dies first, the program
/// and its children are killed and `scratch` is removed.
Result<ToolOutput> runTool(llvm::ArrayRef<std::string> arguments,
                           const TemporaryDirectory *scratch = nullptr);

std::string quoteForShell(llvm::StringRef word);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_TOOLS_H
