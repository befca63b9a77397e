// Passes on a module of kernels, for any backend.

include "IR/PassBase.td"

def CheckAgainstTarget : TargetPass<"check-against-target",
  "Refuse the types and ops that the target lacks">;

def CheckNVIDIAFeatures : TargetPass<"check-nvidia-features",
  "Refuse the nvgpu and nvvm ops that need a newer GPU than the target">;

def CheckNVVMIntrinsics : ModulePass<"check-nvvm-intrinsics",
  "Check the names and types of the llvm.nvvm intrinsics, and upgrade old ones">;

def AlignWorkgroupMemory : ModulePass<"align-workgroup-memory",
  "Align workgroup memory for the copy engines and the tensor cores">;

def CheckArrivals : ModulePass<"check-arrivals",
  "Check that all the threads of a block reach each gpu.all_reduce"> {
  let options = [
    Option<"doubtsUniform", "doubt-uniform", "bool", "false",
           "Also check those that are marked uniform">
  ];
}

def LowerKernelFunctions : ModulePass<"lower-kernel-functions",
  "Turn gpu.func into func.func, workgroup memory into globals, and copies into loops">;

def RelaxFloats : ModulePass<"relax-floats",
  "Let multiplications and additions fuse"> {
  let options = [
    Option<"isFast", "fast", "bool", "false",
           "Also let floats be reordered and approximated">
  ];
}
