// Bufferization casts a slice whose rows lie apart to a dense type, if that type's strides are
// dynamic. It should copy the slice, as it does if they are static.

// RUN: mlir-opt %s --one-shot-bufferize='bufferize-function-boundaries \
// RUN:   function-boundary-type-conversion=identity-layout-map' | FileCheck %s

func.func private @read(tensor<2x?xi32> {bufferization.access = "read"})

func.func @pass(%whole: tensor<2x3xi32>, %width: index) {
  // CHECK: %[[VIEW:.*]] = memref.subview
  %part = tensor.extract_slice %whole[0, 0] [2, %width] [1, 1] : tensor<2x3xi32> to tensor<2x?xi32>
  // CHECK: %[[CAST:.*]] = memref.cast %[[VIEW]] : {{.*}} strided<[3, 1]>> to memref<2x?xi32>
  // CHECK: call @read(%[[CAST]])
  call @read(%part) : (tensor<2x?xi32>) -> ()
  return
}
