// How passes tell the sanitizer which of a kernel's allocas are the user's.

#ifndef GPURUNNER_IR_PRIVATEMEMORY_H
#define GPURUNNER_IR_PRIVATEMEMORY_H

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// On a `memref.alloca` that replaces a `memref.alloc`, and like that may be
/// read before it is written.
inline constexpr llvm::StringLiteral promotedAttrName = "gpurunner.promoted";

/// Followed by a rank, this names the function that marks where a private
/// buffer becomes uninitialized. It takes the alloca, the size of an element
/// and the shape, and is never defined.
inline constexpr const char *privateMarkerPrefix = "__gpurunner_private_";

} // namespace gpurunner

#endif // GPURUNNER_IR_PRIVATEMEMORY_H
