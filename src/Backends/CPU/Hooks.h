// Hooks: our intrinsics for the CPU. They are only ever declared, and their
// calls are replaced when a kernel becomes thread loops or a coroutine.

#ifndef GPURUNNER_BACKENDS_CPU_HOOKS_H
#define GPURUNNER_BACKENDS_CPU_HOOKS_H

#include "contracts/CpuAbi.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner::cpu::hook {

inline constexpr llvm::StringLiteral prefix = "__cpu_";

/// `i64 (i32 id)`, for a constant cpu::Id.
inline constexpr llvm::StringLiteral id = "__cpu_id";
/// `i64 (i32 wait, i64 lanes)`, for a constant cpu::Wait: a sync point.
/// Suspends the thread, and returns the mask of the lanes that resume with it.
inline constexpr llvm::StringLiteral syncPoint = "__cpu_sync_point";
/// `void ()`: returns to the scheduler. It is what remains of a sync point.
inline constexpr llvm::StringLiteral suspend = "__cpu_suspend";
/// `void ()`: ends the thread.
inline constexpr llvm::StringLiteral exit = "__cpu_exit";
/// `i32 ()`: the size of the workgroup memory that the kernel declares.
inline constexpr llvm::StringLiteral staticBytes = "__cpu_static_bytes";
/// `ptr addrspace(3) ()`: the start of the block's workgroup memory.
inline constexpr llvm::StringLiteral workgroup = "__cpu_workgroup";
/// `ptr ()`: the start of the block's spill area, for per-thread data.
inline constexpr llvm::StringLiteral spill = "__cpu_spill";

// Each of these has a suffix for each type T.

/// `T (T accumulator, i64 ticket)`: marks the result of a wgmma.
inline constexpr llvm::StringLiteral inFlight = "__cpu_in_flight";
/// `i64 (T accumulator)`: the ticket of the wgmma whose result it is, or 0.
inline constexpr llvm::StringLiteral ticketOf = "__cpu_ticket_of";

} // namespace gpurunner::cpu::hook

#endif // GPURUNNER_BACKENDS_CPU_HOOKS_H
