// RUN: %opt %s --cpu-check-convergence \
// RUN:   | FileCheck %s --implicit-check-not='call @__cpu_sync_point' \
// RUN:   --implicit-check-not='call @gpurunnerSanitizeArrive'

// CHECK-LABEL: func @collectives
func.func @collectives(%x: i32) {
  // CHECK: call @gpurunnerSanitizeArrive
  // CHECK-NEXT: gpu.barrier
  gpu.barrier
  // CHECK: call @gpurunnerSanitizeArrive
  // CHECK: call @__cpu_sync_point(%c7_i32,
  // CHECK-NEXT: gpu.shuffle
  %0, %valid = gpu.shuffle xor %x, %x, %x : i32
  // Without `uniform`, any of the lanes may take part.
  // CHECK-NEXT: gpu.subgroup_reduce
  %1 = gpu.subgroup_reduce add %x : (i32) -> i32
  // CHECK: call @gpurunnerSanitizeArrive
  // CHECK-NEXT: gpu.barrier
  // CHECK-NEXT: gpu.all_reduce
  %2 = gpu.all_reduce add %x {} : (i32) -> i32
  return
}
