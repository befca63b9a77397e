// RUN: %opt %s --prepare-tensors | FileCheck %s --implicit-check-not=dealloc_tensor

!T = tensor<4xf32>

// CHECK: func private @external(tensor<4xf32> {bufferization.access = "read"})
func.func private @external(!T)

// All its callers are known, so it may write to its argument.
// CHECK: func private @helper(%arg0: tensor<4xf32>)
func.func private @helper(%a: !T) {
  return
}

// CHECK: func @main(%arg0: tensor<4xf32> {bufferization.writable = false},
func.func @main(%a: !T, %buffer: memref<4xf32>) -> (!T, !T) {
  call @helper(%a) : (!T) -> ()
  bufferization.dealloc_tensor %a : !T
  // CHECK: %[[VIEW:.*]] = bufferization.to_tensor %arg1 restrict
  // CHECK-NEXT: %[[COPY:.*]] = bufferization.alloc_tensor() copy(%[[VIEW]])
  %0 = bufferization.to_tensor %buffer : memref<4xf32> to !T
  // CHECK-NEXT: %[[PROMISED:.*]] = bufferization.to_tensor %arg1 restrict
  %1 = bufferization.to_tensor %buffer restrict : memref<4xf32> to !T
  // CHECK-NEXT: return %[[COPY]], %[[PROMISED]]
  return %0, %1 : !T, !T
}
