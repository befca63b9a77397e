// Two shared outputs start from one tensor.
// CHECK-NOT: {{.}}
// CHECK: {{^}}( ( -45, 83 ), ( 83, -45 ) ){{$}}
// CHECK-NEXT: {{^}}( -15, 194 ){{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_2x2xi16(%v35: tensor<2x2xi16>) -> () {
  %v36 = arith.constant 0 : index
  %v37 = arith.constant 0 : i16
  %v38 = vector.transfer_read %v35[%v36, %v36], %v37 : tensor<2x2xi16>, vector<2x2xi16>
  vector.print %v38 : vector<2x2xi16>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[[40, 37], [34, 31]], [[28, 25], [22, 19]]]> : tensor<2x2x2xi16>
  %v1 = arith.constant dense<[40, 37, 34, 31, 28, 25]> : tensor<6xi16>
  %v2 = tensor.empty() : tensor<2x2xi16>
  %v3 = arith.constant 83 : i16
  %v4 = linalg.fill ins(%v3 : i16) outs(%v2 : tensor<2x2xi16>) -> tensor<2x2xi16>
  %v5 = linalg.reduce { arith.addi } ins(%v0 : tensor<2x2x2xi16>) outs(%v4 : tensor<2x2xi16>) dimensions = [0]
  %v6 = arith.constant -95 : i16
  %v7 = arith.constant 0 : index
  %v8 = func.call @opaque(%v7) : (index) -> index
  %v9 = tensor.insert %v6 into %v1[%v8] : tensor<6xi16>
  %v16 = scf.forall (%v10) in (2) shared_outs(%v11 = %v4) -> (tensor<2x2xi16>) {
    %v12 = tensor.extract_slice %v4[%v10, 0] [1, 2] [1, 1] : tensor<2x2xi16> to tensor<2xi16>
    %v13 = arith.constant 2 : index
    %v14 = arith.remui %v10, %v13 : index
    %v15 = tensor.insert %v3 into %v12[%v14] : tensor<2xi16>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v15 into %v11[%v10, 0] [1, 2] [1, 1] : tensor<2xi16> into tensor<2x2xi16>
    }
  }
  %v17 = tensor.empty() : tensor<2x2xi16>
  %v18 = bufferization.materialize_in_destination %v4 in %v17 : (tensor<2x2xi16>, tensor<2x2xi16>) -> tensor<2x2xi16>
  %v31, %v32 = scf.forall (%v19) in (2) shared_outs(%v20 = %v18, %v21 = %v18) -> (tensor<2x2xi16>, tensor<2x2xi16>) {
    %v22 = tensor.extract_slice %v20[%v19, 0] [1, 2] [1, 1] : tensor<2x2xi16> to tensor<2xi16>
    %v23 = arith.constant -45 : i16
    %v24 = arith.constant 2 : index
    %v25 = arith.remui %v19, %v24 : index
    %v26 = tensor.insert %v23 into %v22[%v25] : tensor<2xi16>
    %v27 = tensor.extract_slice %v18[%v19, 0] [1, 2] [1, 1] : tensor<2x2xi16> to tensor<2xi16>
    %v28 = arith.constant -23 : i16
    %v29 = func.call @opaque(%v7) : (index) -> index
    %v30 = tensor.insert %v28 into %v27[%v29] : tensor<2xi16>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v30 into %v20[%v19, 0] [1, 2] [1, 1] : tensor<2xi16> into tensor<2x2xi16>
      tensor.parallel_insert_slice %v26 into %v21[%v19, 0] [1, 2] [1, 1] : tensor<2xi16> into tensor<2x2xi16>
    }
  }
  %v33 = tensor.extract_slice %v9[3] [2] [1] : tensor<6xi16> to tensor<2xi16>
  %v34 = linalg.reduce { arith.addi } ins(%v31 : tensor<2x2xi16>) outs(%v33 : tensor<2xi16>) dimensions = [0]
  func.call @show_2x2xi16(%v32) : (tensor<2x2xi16>) -> ()
  %v39 = arith.constant 0 : i16
  %v40 = vector.transfer_read %v34[%v7], %v39 : tensor<2xi16>, vector<2xi16>
  vector.print %v40 : vector<2xi16>
  return
}
