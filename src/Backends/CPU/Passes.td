// The passes on MLIR that only this backend has.

include "IR/PassBase.td"

def CPURefuseHardwareOps : TargetPass<"cpu-refuse-hardware-ops",
  "Refuse inline assembly and the vendors' ops that are not emulated">;

def CPUCheckConvergence : TargetPass<"cpu-check-convergence",
  "For the sanitizer, check that all threads reach each collective op">;

def CPUPrintInLockstep : ModulePass<"cpu-print-in-lockstep",
  "Make a subgroup's lanes print one statement after another">;

def CPUTrackAsyncCopies : ModulePass<"cpu-track-async-copies",
  "For the sanitizer, tell when each async copy starts and ends">;

def CPUExpandTensorCoreOps : TargetPass<"cpu-expand-tensor-core-ops",
  "Emulate nvvm.mma.sync and nvvm.ldmatrix">;

def CPUExpandNVVMOps : TargetPass<"cpu-expand-nvvm-ops",
  "Emulate NVVM's special registers, barriers, copies and warp ops">;

def CPULowerToHooks : ModulePass<"cpu-lower-to-hooks",
  "Turn ids and barriers into the calls of Hooks.h">;
