// Checks a test's output against its FileCheck directives.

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

/// Returns FileCheck's mismatch report, or "" on a match. Fails if the
/// directives are malformed or take over `seconds` (0: no limit).
Result<std::string> checkOutput(const Source &source, llvm::StringRef output,
                                llvm::ArrayRef<std::string> prefixes,
                                double seconds);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_CHECKS_H
