// How a subcommand gives its result, and ends.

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

/// Ends the process without taking it apart, which a driver needs tens of
/// milliseconds for.
[[noreturn]] void exitQuickly(ExitStatus status);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_REPORT_H
