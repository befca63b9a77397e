// What the later stages need to know of the functions that outline-host-ops
// makes.

#ifndef GPURUNNER_IR_OUTLINED_H
#define GPURUNNER_IR_OUTLINED_H

#include "llvm/ADT/StringRef.h"

namespace gpurunner {

/// Their names start with this. They are never inlined.
inline constexpr llvm::StringLiteral outlinedPrefix = "__gpurunner_outlined_";

/// One that equal ops share. Its sites are those of the first of them, so a
/// failure within it is reported at its call.
inline constexpr llvm::StringLiteral sharedPrefix =
    "__gpurunner_outlined_shared_";

/// A shared one for an op of the GPU dialect. It only calls the runtime, and so
/// does nothing once the run has failed.
inline constexpr llvm::StringLiteral gpuOpPrefix =
    "__gpurunner_outlined_shared_gpu_";

/// Follows the name of a large function in those of the parts that it is cut
/// into.
inline constexpr llvm::StringLiteral partSuffix = ".part";

/// On a launch that is shared: its function's last argument is the kernel's
/// name, as the runtime takes it.
inline constexpr llvm::StringLiteral namedByCallerAttrName =
    "gpurunner.named_by_caller";

} // namespace gpurunner

#endif // GPURUNNER_IR_OUTLINED_H
