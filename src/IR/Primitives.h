// The few functions that the portable expansions call in kernels, and that each
// backend defines. A mask has one bit for each lane of a subgroup.

#ifndef GPURUNNER_IR_PRIMITIVES_H
#define GPURUNNER_IR_PRIMITIVES_H

#include "IR/Conventions.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner::primitive {

/// `i32 (i64 mask, i32 value, i32 lane)`: the `value` of `lane`, once all the
/// lanes in `mask` that are still running have called it with that mask.
inline constexpr llvm::StringLiteral shuffle = "__gpurunner_shuffle";
/// `i64 ()`: the mask of the lanes that are converged at this call.
inline constexpr llvm::StringLiteral activeLanes = "__gpurunner_active_lanes";
/// `void (i64 mask)`: a barrier for those lanes, which orders their memory.
inline constexpr llvm::StringLiteral syncLanes = "__gpurunner_sync_lanes";
/// `void (i32 message, ptr words, i32 count)`: sends the host a DeviceMessage.
inline constexpr llvm::StringLiteral post = "__gpurunner_post";
/// `void ()`: ends the launch, after an assertion was posted.
inline constexpr llvm::StringLiteral abort = "__gpurunner_abort";
/// `i32 ()`: the size of dynamic workgroup memory.
inline constexpr llvm::StringLiteral dynamicBytes = "__gpurunner_dynamic_bytes";

/// `ptr ()`: `scratchBytes` for each thread of the block, in which a subgroup
/// can lay out matrices.
inline constexpr llvm::StringLiteral scratch = "__matrix_scratch";
inline constexpr int64_t scratchBytes = 256;

} // namespace gpurunner::primitive

#endif // GPURUNNER_IR_PRIMITIVES_H
