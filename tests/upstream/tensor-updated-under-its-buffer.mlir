// Bufferization updates a tensor in place though a buffer that was taken of it is read later. The
// update should go to a copy, so that the load gives the old element.

// RUN: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

func.func @update(%old: i32, %new: i32, %i: index) -> (i32, tensor<2xi32>) {
  %tensor = tensor.from_elements %old, %old : tensor<2xi32>
  %buffer = bufferization.to_buffer %tensor read_only : tensor<2xi32> to memref<2xi32>
  // CHECK: memref.store %arg1, %[[BUFFER:[a-z0-9_]+]][
  %updated = tensor.insert %new into %tensor[%i] : tensor<2xi32>
  // CHECK-NEXT: memref.load %[[BUFFER]][
  %element = memref.load %buffer[%i] : memref<2xi32>
  return %element, %updated : i32, tensor<2xi32>
}
