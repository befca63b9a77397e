// RUN: %opt %s --copy-by-levels | FileCheck %s

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#CSC = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>

// CHECK-LABEL: func @columns
// CHECK-NEXT: %[[LEVELS:.*]] = sparse_tensor.reinterpret_map %arg0
// CHECK-NEXT: %[[COPY:.*]] = bufferization.alloc_tensor() copy(%[[LEVELS]]) : tensor<8x4xf32,
// CHECK-NEXT: %[[RESULT:.*]] = sparse_tensor.reinterpret_map %[[COPY]]
// CHECK-NEXT: return %[[RESULT]]
func.func @columns(%a: tensor<4x8xf32, #CSC>) -> tensor<4x8xf32, #CSC> {
  %0 = bufferization.alloc_tensor() copy(%a) : tensor<4x8xf32, #CSC>
  return %0 : tensor<4x8xf32, #CSC>
}

// CHECK-LABEL: func @rows
// CHECK-NEXT: bufferization.alloc_tensor() copy(%arg0)
func.func @rows(%a: tensor<4x8xf32, #CSR>) -> tensor<4x8xf32, #CSR> {
  %0 = bufferization.alloc_tensor() copy(%a) : tensor<4x8xf32, #CSR>
  return %0 : tensor<4x8xf32, #CSR>
}
