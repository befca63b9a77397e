// A nesting limit for the input, since MLIR's parser and passes recurse without
// one.

#ifndef GPURUNNER_SUPPORT_NESTING_H
#define GPURUNNER_SUPPORT_NESTING_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

inline constexpr unsigned maxNesting = 1000;

/// `what` is in the plural.
Failure refuseNesting(const char *what, Site site = {});

/// Fails at the first bracket of `text` that is over the limit. Strings and
/// comments are passed over.
Status checkBrackets(llvm::StringRef text);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_NESTING_H
