// RUN: %opt %s --bufferize \
// RUN:   | FileCheck %s --implicit-check-not='tensor<' --implicit-check-not=memref.copy

// The loop updates in place, and so carries nothing.
// CHECK-LABEL: func @in_place(%arg0: memref<4xindex>, {{.*}}) -> memref<4xindex>
// CHECK: scf.for %[[I:.*]] = %arg1 to %arg2 step %arg1 {
// CHECK-NEXT: memref.store %[[I]], %arg0[%[[I]]]
// CHECK: return %arg0
func.func @in_place(%a: tensor<4xindex>, %step: index, %n: index) -> tensor<4xindex> {
  %0 = scf.for %i = %step to %n step %step iter_args(%old = %a) -> tensor<4xindex> {
    %new = tensor.insert %i into %old[%i] : tensor<4xindex>
    scf.yield %new : tensor<4xindex>
  }
  return %0 : tensor<4xindex>
}

// Only the program's own buffers are marked, so that free-buffers leaves them.
// CHECK-LABEL: func @allocations
// CHECK: memref.alloc() {gpurunner.given} : memref<2xf32>
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<4xf32>
func.func @allocations() -> (memref<2xf32>, tensor<4xf32>) {
  %0 = memref.alloc() : memref<2xf32>
  %1 = bufferization.alloc_tensor() : tensor<4xf32>
  return %0, %1 : memref<2xf32>, tensor<4xf32>
}
