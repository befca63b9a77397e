// RUN: %opt %s --lower-to-rocdl=target=gfx942 --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// CHECK-LABEL: llvm.func @ids
func.func @ids() -> index {
  // CHECK: rocdl.workitem.id.y
  %0 = gpu.thread_id y
  // CHECK: rocdl.barrier
  gpu.barrier
  return %0 : index
}

// -----

func.func @other_vendor() -> i32 {
  // expected-error @+1 {{'nvvm.read.ptx.sreg.tid.x' is not supported on gfx942}}
  %0 = nvvm.read.ptx.sreg.tid.x : i32
  return %0 : i32
}
