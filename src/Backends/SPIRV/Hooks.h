// Hooks: our intrinsics for Vulkan. They are only ever declared, and the
// Translator maps their calls to SPIR-V built-ins and instructions.

#ifndef GPURUNNER_BACKENDS_SPIRV_HOOKS_H
#define GPURUNNER_BACKENDS_SPIRV_HOOKS_H

#include "llvm/ADT/StringRef.h"

namespace gpurunner::vulkan::hook {

/// `i32 (i32 axis)`, for a constant axis.
inline constexpr llvm::StringLiteral threadId = "__spirv_thread_id";
inline constexpr llvm::StringLiteral blockId = "__spirv_block_id";
inline constexpr llvm::StringLiteral blockSize = "__spirv_block_size";
inline constexpr llvm::StringLiteral gridSize = "__spirv_grid_size";
/// `i32 ()`, of the device's own subgroups.
inline constexpr llvm::StringLiteral subgroupId = "__spirv_subgroup_id";
inline constexpr llvm::StringLiteral laneId = "__spirv_lane_id";
/// `i1 ()`: always true, but opaque to the driver's optimiser.
inline constexpr llvm::StringLiteral isRunning = "__spirv_is_running";
/// `void ()`
inline constexpr llvm::StringLiteral barrier = "__spirv_barrier";

/// The external global that represents the uniform buffer.
inline constexpr llvm::StringLiteral launch = "__spirv_launch";

} // namespace gpurunner::vulkan::hook

#endif // GPURUNNER_BACKENDS_SPIRV_HOOKS_H
