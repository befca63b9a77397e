// The external functions that keep no pointer which they are passed.

#ifndef GPURUNNER_SUPPORT_BORROWERS_H
#define GPURUNNER_SUPPORT_BORROWERS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Whether `name` is one of MLIR's utilities for memrefs, which are done with
/// their arguments, and with all that those lead to, when they return.
inline bool onlyBorrows(llvm::StringRef name) {
  name.consume_front("_mlir_ciface_");
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{"printMemref", "verifyMemRef",
                                             "fillResource", "memrefCopy"},
      [&](llvm::StringRef family) { return name.starts_with(family); });
}

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_BORROWERS_H
