// The passes on MLIR that only this backend has.

include "IR/PassBase.td"

def CPURaiseNVVMIntrinsics : ModulePass<"cpu-raise-nvvm-intrinsics",
  "Turn calls of NVIDIA's intrinsics into the nvvm ops that stand for them"> {
  let dependentDialects = ["::mlir::NVVM::NVVMDialect"];
}

def CPURefuseHardwareOps : TargetPass<"cpu-refuse-hardware-ops",
  "Refuse inline assembly and the vendors' ops that are not emulated">;

def CPUListHardwareOps : ModulePass<"cpu-list-hardware-ops",
  "Print all the vendors' ops, and why each refused one is"> {
  let dependentDialects = ["::mlir::amdgpu::AMDGPUDialect",
    "::mlir::nvgpu::NVGPUDialect", "::mlir::NVVM::NVVMDialect",
    "::mlir::ROCDL::ROCDLDialect"];
}

def CPUExpandAMDOps : ModulePass<"cpu-expand-amd-ops",
  "Emulate the amdgpu and rocdl ops, but for accesses to buffers"> {
  let options = [
    Option<"target", "target", "::gpurunner::Target", "", "As --target takes it">,
    Option<"sanitize", "sanitize", "bool", "false", "Tell when loads into LDS start and end">
  ];
}

def CPUExpandAMDBuffers : TargetPass<"cpu-expand-amd-buffers",
  "Lower to the LLVM dialect, and emulate AMD's range-checked buffers there">;

def CPUCheckConvergence : TargetPass<"cpu-check-convergence",
  "For the sanitizer, check that all threads reach each collective op">;

def CPUPrintInLockstep : ModulePass<"cpu-print-in-lockstep",
  "Make a subgroup's lanes print one statement after another">;

def CPUTrackAsyncCopies : ModulePass<"cpu-track-async-copies",
  "For the sanitizer, tell when each async copy starts and ends">;

def CPUMarkMatrixAccesses : ModulePass<"cpu-mark-matrix-accesses",
  "For a trace, record memrefs' layouts and mark the accesses of fragments">;

def CPUMarkAsyncCopies : ModulePass<"cpu-mark-async-copies",
  "For a trace, mark each cp.async">;

class EmulatorPass<string name, string text> : TargetPass<name, text> {
  let options = [
    Option<"target", "target", "::gpurunner::Target", "", "As --target takes it">,
    Option<"sanitize", "sanitize", "bool", "false",
           "Also make the calls that only the sanitizer needs">
  ];
}

def CPUStoreAccumulatorsInStep : TargetPass<"cpu-store-accumulators-in-step",
  "Let all threads finish an nvgpu.warpgroup.mma.store before any goes on">;

def CPUExpandSubgroupProducts : TargetPass<"cpu-expand-subgroup-products",
  "Turn gpu.subgroup_mma_compute into a call of the runtime">;

def CPUExpandTensorCoreOps : EmulatorPass<"cpu-expand-tensor-core-ops",
  "Turn NVVM's matrix ops into calls of the runtime">;

def CPUExpandHopperOps : EmulatorPass<"cpu-expand-hopper-ops",
  "Turn NVVM's barriers, mbarriers and bulk copies into calls of the runtime">;

def CPUExpandNVVMOps : TargetPass<"cpu-expand-nvvm-ops",
  "Emulate NVVM's special registers, copies and warp ops">;

def CPUCopyByValueArguments : ModulePass<"cpu-copy-by-value-arguments",
  "Give each thread its own copy of a kernel's byval arguments">;

def CPUExpandNVVMArithmetic : TargetPass<"cpu-expand-nvvm-arithmetic",
  "Emulate NVVM's arithmetic and conversions, and libdevice's math functions">;

def CPULowerToHooks : ModulePass<"cpu-lower-to-hooks",
  "Turn ids and barriers into the calls of Hooks.h">;
