// RUN: %opt %s --spirv-refuse-hardware-ops --split-input-file --verify-diagnostics

func.func @vendor() {
  %0 = gpu.thread_id x
  // expected-error @+1 {{'nvvm.read.ptx.sreg.tid.x' is not supported on Vulkan}}
  %1 = nvvm.read.ptx.sreg.tid.x : i32
  return
}

// -----

func.func @assembly() {
  // expected-error @+1 {{'llvm.inline_asm' is not supported on Vulkan}}
  llvm.inline_asm "exit;", "" : () -> ()
  return
}
