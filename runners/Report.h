// Reports a subcommand's result, and converts it to an exit status.

#ifndef GPURUNNER_RUNNERS_REPORT_H
#define GPURUNNER_RUNNERS_REPORT_H

#include "Support/Source.h"

#include "llvm/Support/JSON.h"

namespace gpurunner {

/// Prints `text`, and writes `document` to `jsonPath` unless that is empty.
/// With "-", the document takes the place of the text.
Status present(const std::string &text, llvm::json::Object document,
               const std::string &jsonPath);

/// Prints the failure, if there is one, after the program's output.
ExitStatus report(const Status &status, const Source *source = nullptr);

/// Flushes and exits without running destructors or exit handlers, which take a
/// GPU driver tens of milliseconds.
[[noreturn]] void exitQuickly(ExitStatus status);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_REPORT_H
