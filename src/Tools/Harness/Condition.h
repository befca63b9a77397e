// The conditions of REQUIRES, UNSUPPORTED and XFAIL lines, in lit's syntax.

#ifndef GPURUNNER_TOOLS_HARNESS_CONDITION_H
#define GPURUNNER_TOOLS_HARNESS_CONDITION_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

#include <set>

namespace gpurunner {

using Features = std::set<std::string>;

/// Takes names of features with `!`, `&&`, `||` and parentheses. A name may
/// hold a `{{regex}}`, and `*` and `true` always hold.
Result<bool> evaluateCondition(llvm::StringRef condition,
                               const Features &features);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_CONDITION_H
