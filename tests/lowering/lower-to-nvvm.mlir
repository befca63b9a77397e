// RUN: %opt %s --lower-to-nvvm=target=sm_80 --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// CHECK-LABEL: llvm.func @ids
func.func @ids(%x: f32) -> (index, f32) {
  // CHECK: nvvm.read.ptx.sreg.tid.y
  %0 = gpu.thread_id y
  // CHECK: nvvm.barrier
  gpu.barrier
  // CHECK: llvm.call @__nv_expf
  %1 = math.exp %x : f32
  return %0, %1 : index, f32
}

// -----

func.func @other_vendor() -> i32 {
  // expected-error @+1 {{'rocdl.workitem.id.x' is not supported on sm_80}}
  %0 = rocdl.workitem.id.x : i32
  return %0 : i32
}
