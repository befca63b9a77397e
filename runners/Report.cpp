// Prints results and errors. A failed write to stdout fails the command.

#include "Report.h"
#include "Support/Files.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstdio>
#include <unistd.h>

using namespace gpurunner;

Status gpurunner::present(const std::string &text, llvm::json::Object document,
                          const std::string &jsonPath) {
  if (jsonPath != "-")
    std::fputs(text.c_str(), stdout);
  if (jsonPath.empty())
    return {};
  document["schema"] = 1;
  return writeFile(
      jsonPath,
      llvm::formatv("{0:2}\n", llvm::json::Value(std::move(document))).str());
}

ExitStatus gpurunner::report(const Status &status, const Source *source) {
  bool isWritten = std::fflush(stdout) == 0 && !std::ferror(stdout);
  if (status.failed()) {
    print(llvm::errs(), status.failure(), source);
    return status.failure().status;
  }
  if (isWritten)
    return ExitStatus::Success;
  tell(Severity::Error, "cannot write to standard output");
  return ExitStatus::Failed;
}

void gpurunner::exitQuickly(ExitStatus status) {
  std::fflush(nullptr);
  _exit(static_cast<int>(status));
}
