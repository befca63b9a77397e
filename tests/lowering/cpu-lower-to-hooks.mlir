// RUN: %opt %s --cpu-lower-to-hooks | FileCheck %s --implicit-check-not=gpu.

// CHECK-LABEL: func @ids
func.func @ids() -> (index, index) {
  // CHECK: call @__cpu_id
  %0 = gpu.thread_id y
  // CHECK-COUNT-2: call @__cpu_id
  // CHECK: arith.divui
  %1 = gpu.cluster_id x
  // CHECK: call @__cpu_sync_point
  gpu.barrier
  return %0, %1 : index, index
}
