// A tensor of a dynamic shape is compared with itself.
// CHECK-NOT: {{.}}
// CHECK: {{^}}14995{{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_dxdxi16(%v65: tensor<?x?xi16>) -> () {
  %v66 = arith.constant 1 : i16
  %v67 = arith.constant 0 : index
  %v68 = tensor.dim %v65, %v67 : tensor<?x?xi16>
  %v69 = arith.constant 1 : index
  %v82 = scf.for %v71 = %v67 to %v68 step %v69 iter_args(%v72 = %v66) -> (i16) {
    %v74 = tensor.dim %v65, %v69 : tensor<?x?xi16>
    %v81 = scf.for %v75 = %v67 to %v74 step %v69 iter_args(%v76 = %v72) -> (i16) {
      %v77 = arith.constant 31 : i16
      %v78 = arith.muli %v76, %v77 : i16
      %v79 = tensor.extract %v65[%v71, %v75] : tensor<?x?xi16>
      %v80 = arith.addi %v78, %v79 : i16
      scf.yield %v80 : i16
    }
    scf.yield %v81 : i16
  }
  vector.print %v82 : i16
  return
}
func.func @main() -> () {
  %v0 = arith.constant 1 : index
  %v1 = func.call @opaque(%v0) : (index) -> index
  %v2 = arith.constant 3 : index
  %v3 = func.call @opaque(%v2) : (index) -> index
  %v14 = tensor.generate %v1, %v3 {
  ^bb0(%v4: index, %v5: index):
    %v6 = arith.index_cast %v4 : index to i16
    %v7 = arith.index_cast %v5 : index to i16
    %v8 = arith.constant -61 : i16
    %v9 = arith.constant 3 : i16
    %v10 = arith.muli %v6, %v9 : i16
    %v11 = arith.addi %v10, %v7 : i16
    %v12 = arith.muli %v11, %v9 : i16
    %v13 = arith.addi %v12, %v8 : i16
    tensor.yield %v13 : i16
  } : tensor<?x?xi16>
  %v15 = func.call @opaque(%v0) : (index) -> index
  %v16 = func.call @opaque(%v0) : (index) -> index
  %v17 = tensor.empty(%v15, %v16) : tensor<?x?xi16>
  %v18 = arith.constant 67 : i16
  %v19 = linalg.fill ins(%v18 : i16) outs(%v17 : tensor<?x?xi16>) -> tensor<?x?xi16>
  %v20 = arith.constant 0 : index
  %v21 = tensor.dim %v14, %v20 : tensor<?x?xi16>
  %v22 = tensor.dim %v14, %v0 : tensor<?x?xi16>
  %v23 = arith.constant 2 : index
  %v24 = arith.remui %v23, %v21 : index
  %v25 = func.call @opaque(%v2) : (index) -> index
  %v26 = arith.remui %v25, %v22 : index
  %v27 = tensor.insert %v18 into %v14[%v24, %v26] : tensor<?x?xi16>
  %v28 = tensor.dim %v27, %v20 : tensor<?x?xi16>
  %v29 = tensor.dim %v27, %v0 : tensor<?x?xi16>
  %v40 = tensor.generate %v28, %v29 {
  ^bb0(%v30: index, %v31: index):
    %v32 = arith.index_cast %v30 : index to i16
    %v33 = arith.index_cast %v31 : index to i16
    %v34 = arith.constant -15 : i16
    %v35 = arith.constant 3 : i16
    %v36 = arith.muli %v32, %v35 : i16
    %v37 = arith.addi %v36, %v33 : i16
    %v38 = arith.muli %v37, %v35 : i16
    %v39 = arith.addi %v38, %v34 : i16
    tensor.yield %v39 : i16
  } : tensor<?x?xi16>
  %v41 = arith.cmpi slt, %v27, %v27 : tensor<?x?xi16>
  %v42 = arith.select %v41, %v27, %v40 : tensor<?x?xi1>, tensor<?x?xi16>
  %v43 = tensor.dim %v27, %v20 : tensor<?x?xi16>
  %v44 = tensor.dim %v27, %v0 : tensor<?x?xi16>
  %v62 = tensor.generate %v43, %v44 {
  ^bb0(%v45: index, %v46: index):
    %v47 = arith.index_cast %v45 : index to i16
    %v48 = arith.index_cast %v46 : index to i16
    %v49 = tensor.dim %v40, %v20 : tensor<?x?xi16>
    %v50 = tensor.dim %v40, %v0 : tensor<?x?xi16>
    %v51 = arith.remui %v45, %v49 : index
    %v52 = func.call @opaque(%v20) : (index) -> index
    %v53 = arith.remui %v52, %v50 : index
    %v54 = tensor.extract %v40[%v51, %v53] : tensor<?x?xi16>
    %v55 = arith.constant 3 : i16
    %v56 = arith.muli %v47, %v55 : i16
    %v57 = arith.subi %v56, %v48 : i16
    %v58 = arith.muli %v57, %v55 : i16
    %v59 = arith.subi %v58, %v54 : i16
    %v60 = arith.muli %v59, %v55 : i16
    %v61 = arith.xori %v60, %v54 : i16
    tensor.yield %v61 : i16
  } : tensor<?x?xi16>
  %v63 = arith.cmpi slt, %v27, %v62 : tensor<?x?xi16>
  %v64 = arith.select %v63, %v62, %v27 : tensor<?x?xi1>, tensor<?x?xi16>
  func.call @show_dxdxi16(%v42) : (tensor<?x?xi16>) -> ()
  return
}
