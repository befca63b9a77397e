// RUN: %opt %s --cpu-print-in-lockstep | FileCheck %s --implicit-check-not='call @__cpu_sync_point'

func.func @prints(%x: i32) {
  // CHECK: call @__cpu_sync_point(%c2_i32, %c-1_i64)
  // CHECK-NEXT: gpu.printf
  gpu.printf "%d", %x : i32
  // CHECK: call @__cpu_sync_point(%c2_i32
  // CHECK-NEXT: vector.print
  vector.print %x : i32
  return
}
