// An update of a tensor leaves the buffer that was taken of it.
// CHECK-NOT: {{.}}
// CHECK: {{^}}98{{$}}
// CHECK-NEXT: {{^}}( ( 98, 98 ), ( 98, 54 ) ){{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_2x2xi64(%v70: tensor<2x2xi64>) -> () {
  %v71 = arith.constant 0 : index
  %v72 = arith.constant 0 : i64
  %v73 = vector.transfer_read %v70[%v71, %v71], %v72 : tensor<2x2xi64>, vector<2x2xi64>
  vector.print %v73 : vector<2x2xi64>
  return
}
func.func @main() -> () {
  %v0 = arith.constant dense<[[7, 7], [7, 7]]> : tensor<2x2xi64>
  %v1 = arith.constant 3 : index
  %v11 = tensor.generate %v1 {
  ^bb0(%v2: index, %v3: index):
    %v4 = arith.index_cast %v2 : index to i64
    %v5 = arith.index_cast %v3 : index to i64
    %v6 = arith.constant 3 : i64
    %v7 = arith.muli %v4, %v6 : i64
    %v8 = arith.subi %v7, %v5 : i64
    %v9 = arith.muli %v8, %v6 : i64
    %v10 = arith.subi %v9, %v4 : i64
    tensor.yield %v10 : i64
  } : tensor<2x?xi64>
  %v35, %v36 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%v0 : tensor<2x2xi64>) outs(%v0, %v0 : tensor<2x2xi64>, tensor<2x2xi64>) {
  ^bb0(%v12: i64, %v13: i64, %v14: i64):
    %v15 = linalg.index 1 : index
    %v16 = arith.index_cast %v15 : index to i64
    %v17 = arith.constant 78 : i64
    %v18 = arith.constant 3 : i64
    %v19 = arith.muli %v12, %v18 : i64
    %v20 = arith.addi %v19, %v13 : i64
    %v21 = arith.muli %v20, %v18 : i64
    %v22 = arith.subi %v21, %v14 : i64
    %v23 = arith.muli %v22, %v18 : i64
    %v24 = arith.xori %v23, %v16 : i64
    %v25 = arith.muli %v24, %v18 : i64
    %v26 = arith.xori %v25, %v17 : i64
    %v27 = arith.muli %v12, %v18 : i64
    %v28 = arith.addi %v27, %v13 : i64
    %v29 = arith.muli %v28, %v18 : i64
    %v30 = arith.xori %v29, %v14 : i64
    %v31 = arith.muli %v30, %v18 : i64
    %v32 = arith.subi %v31, %v16 : i64
    %v33 = arith.muli %v32, %v18 : i64
    %v34 = arith.addi %v33, %v23 : i64
    linalg.yield %v26, %v34 : i64, i64
  } -> (tensor<2x2xi64>, tensor<2x2xi64>)
  %v37 = tensor.empty() : tensor<5xi64>
  %v38 = tensor.empty() : tensor<2xi64>
  %v39 = arith.constant -27 : i64
  %v40 = linalg.fill ins(%v39 : i64) outs(%v38 : tensor<2xi64>) -> tensor<2xi64>
  %v41 = tensor.insert_slice %v40 into %v37[0] [2] [1] : tensor<2xi64> into tensor<5xi64>
  %v42 = tensor.empty() : tensor<3xi64>
  %v43 = arith.constant -19 : i64
  %v44 = linalg.fill ins(%v43 : i64) outs(%v42 : tensor<3xi64>) -> tensor<3xi64>
  %v45 = tensor.insert_slice %v44 into %v41[2] [3] [1] : tensor<3xi64> into tensor<5xi64>
  %v46 = tensor.empty() : tensor<2x2xi64>
  %v47 = tensor.extract_slice %v36[0, 0] [1, 2] [1, 1] : tensor<2x2xi64> to tensor<1x2xi64>
  %v48 = tensor.insert_slice %v47 into %v46[0, 0] [1, 2] [1, 1] : tensor<1x2xi64> into tensor<2x2xi64>
  %v49 = tensor.insert_slice %v47 into %v48[1, 0] [1, 2] [1, 1] : tensor<1x2xi64> into tensor<2x2xi64>
  %v50 = tensor.empty() : tensor<5xi64>
  %v51 = tensor.insert_slice %v44 into %v50[0] [3] [1] : tensor<3xi64> into tensor<5xi64>
  %v52 = tensor.insert_slice %v40 into %v51[3] [2] [1] : tensor<2xi64> into tensor<5xi64>
  %v53 = tensor.empty(%v1) : tensor<2x?xi64>
  %v54 = arith.constant 54 : i64
  %v55 = linalg.fill ins(%v54 : i64) outs(%v53 : tensor<2x?xi64>) -> tensor<2x?xi64>
  %v56 = tensor.empty() : tensor<2x2xi64>
  %v57 = arith.constant 98 : i64
  %v58 = linalg.fill ins(%v57 : i64) outs(%v56 : tensor<2x2xi64>) -> tensor<2x2xi64>
  %v59 = bufferization.to_buffer %v58 read_only : tensor<2x2xi64> to memref<2x2xi64>
  %v60 = arith.constant 1 : index
  %v61 = func.call @opaque(%v60) : (index) -> index
  %v62 = memref.alloca() : memref<memref<2x2xi64>>
  memref.store %v59, %v62[] : memref<memref<2x2xi64>>
  %v63 = func.call @opaque(%v60) : (index) -> index
  %v64 = arith.constant 0 : index
  %v65 = func.call @opaque(%v64) : (index) -> index
  %v66 = tensor.insert %v57 into %v58[%v63, %v65] : tensor<2x2xi64>
  %v67 = tensor.insert %v54 into %v58[%v60, %v60] : tensor<2x2xi64>
  %v68 = memref.load %v62[] : memref<memref<2x2xi64>>
  %v69 = memref.load %v68[%v60, %v61] : memref<2x2xi64>
  vector.print %v69 : i64
  func.call @show_2x2xi64(%v67) : (tensor<2x2xi64>) -> ()
  return
}
