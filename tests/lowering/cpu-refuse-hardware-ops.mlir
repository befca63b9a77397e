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
  // expected-error @+1 {{'nvgpu.mbarrier.create' is not supported on the CPU device}}
  %0 = nvgpu.mbarrier.create -> !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
  return
}

// -----

func.func @assembly() {
  // expected-error @+1 {{'llvm.inline_asm' is not supported on the CPU device}}
  llvm.inline_asm "exit;", "" : () -> ()
  return
}
