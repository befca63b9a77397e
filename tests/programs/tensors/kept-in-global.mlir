// A callee keeps a tensor's buffer in a global.
// CHECK-NOT: {{.}}
// CHECK: {{^}}32{{$}}
// CHECK-NEXT: {{^}}( -94, -91, -76, -73 ){{$}}
// CHECK-NOT: {{.}}
memref.global "private" @kept : memref<memref<4xi64>> = uninitialized
func.func @keep(%v8: memref<4xi64>) -> () {
  %v9 = memref.get_global @kept : memref<memref<4xi64>>
  memref.store %v8, %v9[] : memref<memref<4xi64>>
  return
}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_4xi64(%v31: tensor<4xi64>) -> () {
  %v32 = arith.constant 0 : index
  %v33 = arith.constant 0 : i64
  %v34 = vector.transfer_read %v31[%v32], %v33 : tensor<4xi64>, vector<4xi64>
  vector.print %v34 : vector<4xi64>
  return
}
func.func @main() -> () {
  %v6 = tensor.generate  {
  ^bb0(%v0: index):
    %v1 = arith.index_cast %v0 : index to i64
    %v2 = arith.constant 26 : i64
    %v3 = arith.constant 3 : i64
    %v4 = arith.muli %v1, %v3 : i64
    %v5 = arith.addi %v4, %v2 : i64
    tensor.yield %v5 : i64
  } : tensor<4xi64>
  %v7 = bufferization.to_buffer %v6 read_only : tensor<4xi64> to memref<4xi64>
  func.call @keep(%v7) : (memref<4xi64>) -> ()
  %v10 = arith.constant 4 : index
  %v11 = tensor.empty(%v10) : tensor<?xi64>
  %v12 = arith.constant -47 : i64
  %v13 = linalg.fill ins(%v12 : i64) outs(%v11 : tensor<?xi64>) -> tensor<?xi64>
  %v25 = tensor.generate  {
  ^bb0(%v14: index):
    %v15 = arith.index_cast %v14 : index to i64
    %v16 = arith.constant 0 : index
    %v17 = tensor.dim %v13, %v16 : tensor<?xi64>
    %v18 = arith.remui %v14, %v17 : index
    %v19 = tensor.extract %v13[%v18] : tensor<?xi64>
    %v20 = arith.constant 3 : i64
    %v21 = arith.muli %v15, %v20 : i64
    %v22 = arith.xori %v21, %v19 : i64
    %v23 = arith.muli %v22, %v20 : i64
    %v24 = arith.subi %v23, %v19 : i64
    tensor.yield %v24 : i64
  } : tensor<4xi64>
  %v26 = memref.get_global @kept : memref<memref<4xi64>>
  %v27 = memref.load %v26[] : memref<memref<4xi64>>
  %v28 = arith.constant 2 : index
  %v29 = func.call @opaque(%v28) : (index) -> index
  %v30 = memref.load %v27[%v29] : memref<4xi64>
  vector.print %v30 : i64
  func.call @show_4xi64(%v25) : (tensor<4xi64>) -> ()
  return
}
