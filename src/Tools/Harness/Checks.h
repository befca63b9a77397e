// Holds a test's output against its lines for FileCheck.

#ifndef GPURUNNER_TOOLS_HARNESS_CHECKS_H
#define GPURUNNER_TOOLS_HARNESS_CHECKS_H

#include "Support/Source.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpurunner {

/// Fails for a prefix that FileCheck would not take.
Status validatePrefixes(llvm::ArrayRef<std::string> prefixes);

bool hasChecks(const Source &source, llvm::ArrayRef<std::string> prefixes);

/// Fails at a line that looks like a check and would check nothing: one that
/// holds an undefined `${NAME}`, or in a file with none of `prefixes`, one that
/// has another prefix or is misspelt.
Status validateChecks(const Source &source,
                      llvm::ArrayRef<std::string> prefixes);

/// FileCheck's complaint, or nothing. It fails if the lines themselves are at
/// fault, or take over `seconds` to check. 0 is no limit.
Result<std::string> checkOutput(const Source &source, llvm::StringRef output,
                                llvm::ArrayRef<std::string> prefixes,
                                double seconds);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_CHECKS_H
