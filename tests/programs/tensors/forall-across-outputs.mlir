// A slice of one shared output is inserted into another.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( 25, 32, 39 ){{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_3xi32(%v45: tensor<3xi32>) -> () {
  %v46 = arith.constant 0 : index
  %v47 = arith.constant 0 : i32
  %v48 = vector.transfer_read %v45[%v46], %v47 : tensor<3xi32>, vector<3xi32>
  vector.print %v48 : vector<3xi32>
  return
}
func.func @main() -> () {
  %v0 = arith.constant 2 : index
  %v1 = arith.constant 4 : index
  %v2 = func.call @opaque(%v1) : (index) -> index
  %v3 = tensor.empty(%v0, %v2) : tensor<2x?x?xi32>
  %v4 = arith.constant 69 : i32
  %v5 = linalg.fill ins(%v4 : i32) outs(%v3 : tensor<2x?x?xi32>) -> tensor<2x?x?xi32>
  %v6 = arith.constant 1 : index
  %v7 = func.call @opaque(%v6) : (index) -> index
  %v22 = tensor.generate %v1, %v7 {
  ^bb0(%v8: index, %v9: index, %v10: index):
    %v11 = arith.index_cast %v8 : index to i32
    %v12 = arith.index_cast %v9 : index to i32
    %v13 = arith.index_cast %v10 : index to i32
    %v14 = arith.constant -60 : i32
    %v15 = arith.constant 3 : i32
    %v16 = arith.muli %v11, %v15 : i32
    %v17 = arith.xori %v16, %v12 : i32
    %v18 = arith.muli %v17, %v15 : i32
    %v19 = arith.xori %v18, %v13 : i32
    %v20 = arith.muli %v19, %v15 : i32
    %v21 = arith.addi %v20, %v14 : i32
    tensor.yield %v21 : i32
  } : tensor<?x3x?xi32>
  %v23 = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi32>
  %v40, %v41 = scf.forall (%v24) in (3) shared_outs(%v25 = %v23, %v26 = %v23) -> (tensor<3x3xi32>, tensor<3x3xi32>) {
    %v27 = tensor.extract_slice %v25[%v24, 0] [1, 3] [1, 1] : tensor<3x3xi32> to tensor<3xi32>
    %v28 = arith.constant 72 : i32
    %v29 = arith.constant 3 : index
    %v30 = arith.remui %v24, %v29 : index
    %v31 = tensor.insert %v28 into %v27[%v30] : tensor<3xi32>
    %v32 = tensor.extract_slice %v23[%v24, 0] [1, 3] [1, 1] : tensor<3x3xi32> to tensor<3xi32>
    %v33 = arith.constant 54 : i32
    %v34 = arith.constant 0 : index
    %v35 = func.call @opaque(%v34) : (index) -> index
    %v36 = tensor.insert %v33 into %v32[%v35] : tensor<3xi32>
    %v37 = tensor.extract_slice %v23[%v24, 0] [1, 3] [1, 1] : tensor<3x3xi32> to tensor<3xi32>
    %v38 = arith.remui %v24, %v29 : index
    %v39 = tensor.insert %v33 into %v37[%v38] : tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v39 into %v25[%v24, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<3x3xi32>
      tensor.parallel_insert_slice %v27 into %v26[%v24, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<3x3xi32>
    }
  }
  %v42 = arith.addi %v41, %v41 : tensor<3x3xi32>
  %v43 = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %v44 = linalg.reduce { arith.addi } ins(%v42 : tensor<3x3xi32>) outs(%v43 : tensor<3xi32>) dimensions = [0]
  func.call @show_3xi32(%v44) : (tensor<3xi32>) -> ()
  return
}
