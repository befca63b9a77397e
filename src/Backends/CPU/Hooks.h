// The calls through which a thread's code reaches its block on the CPU. They
// are never defined: each of the two ways to run a kernel replaces them.

#ifndef GPURUNNER_BACKENDS_CPU_HOOKS_H
#define GPURUNNER_BACKENDS_CPU_HOOKS_H

#include "contracts/CpuAbi.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner::cpu::hook {

/// `i64 (i32 id)`, for a constant cpu::Id.
inline constexpr llvm::StringLiteral id = "__cpu_id";
/// `i64 (i32 wait, i64 lanes)`, for a constant cpu::Wait: stops the thread, and
/// gives the lanes that go on with it.
inline constexpr llvm::StringLiteral meet = "__cpu_meet";
/// `ptr addrspace(3) ()`: the start of the block's workgroup memory.
inline constexpr llvm::StringLiteral workgroup = "__cpu_workgroup";
/// `ptr ()`: the start of the block's room for its threads' private data.
inline constexpr llvm::StringLiteral spill = "__cpu_spill";

} // namespace gpurunner::cpu::hook

#endif // GPURUNNER_BACKENDS_CPU_HOOKS_H
