// RUN: %opt %s --prepare-tensors | FileCheck %s --check-prefix=ADDED
// RUN: %opt %s --prepare-tensors --remove-fold-barriers | FileCheck %s

func.func @barriers(%a: tensor<f32>, %i: index) -> (memref<f32>, i64) {
  // ADDED: unrealized_conversion_cast {{.*}} {gpurunner.fold_barrier}
  // CHECK: %[[BUFFER:.*]] = bufferization.to_buffer
  %0 = bufferization.to_buffer %a : tensor<f32> to memref<f32>
  // CHECK-NEXT: %[[OWN:.*]] = builtin.unrealized_conversion_cast %arg1
  %1 = builtin.unrealized_conversion_cast %i : index to i64
  // CHECK-NEXT: return %[[BUFFER]], %[[OWN]]
  return %0, %1 : memref<f32>, i64
}
