// RUN: %opt %s --describe-buffer-uses | FileCheck %s

func.func @uses(%in: tensor<f32>, %out: tensor<f32>) -> tensor<f32> {
  // CHECK: to_buffer %arg0 read_only :
  %from = bufferization.to_buffer %in : tensor<f32> to memref<f32>
  // CHECK: to_buffer %arg1 :
  %to = bufferization.to_buffer %out : tensor<f32> to memref<f32>
  %x = memref.load %from[] : memref<f32>
  memref.store %x, %to[] : memref<f32>
  // CHECK: to_tensor %{{.*}} writable :
  %result = bufferization.to_tensor %to : memref<f32> to tensor<f32>
  return %result : tensor<f32>
}
