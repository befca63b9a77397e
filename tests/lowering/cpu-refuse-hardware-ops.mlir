// RUN: %opt %s --cpu-refuse-hardware-ops=target=cpu --split-input-file --verify-diagnostics
// RUN: not %opt %s --cpu-refuse-hardware-ops=target=gfx942 --split-input-file 2>&1 | FileCheck %s

func.func @emulated() {
  // CHECK: error: 'nvvm.read.ptx.sreg.tid.x' is not supported on gfx942
  %0 = nvvm.read.ptx.sreg.tid.x : i32
  %1 = nvgpu.device_async_create_group
  return
}

// -----

func.func @not_emulated() {
  // expected-error @+1 {{'nvvm.tcgen05.wait' is not supported on the CPU device: Blackwell's}}
  nvvm.tcgen05.wait <load>
  return
}

// -----

func.func @assembly() {
  // expected-error @+1 {{'llvm.inline_asm' is not supported on the CPU device: assembly is not}}
  llvm.inline_asm "exit;", "" : () -> ()
  return
}
