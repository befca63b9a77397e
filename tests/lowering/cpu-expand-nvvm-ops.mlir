// RUN: %opt %s --cpu-expand-nvvm-ops | FileCheck %s --implicit-check-not=nvvm.

// CHECK-LABEL: func @warp
func.func @warp(%mask: i32, %x: i32, %holds: i1) -> (i32, i32, i32) {
  // CHECK: gpu.thread_id y
  %0 = nvvm.read.ptx.sreg.tid.y : i32
  // CHECK: call @__gpurunner_shuffle
  %1 = nvvm.shfl.sync bfly %mask, %x, %x, %x : i32 -> i32
  // CHECK: call @__gpurunner_shuffle
  %2 = nvvm.vote.sync ballot %mask, %holds -> i32
  return %0, %1, %2 : i32, i32, i32
}
