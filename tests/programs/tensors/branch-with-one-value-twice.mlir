// A loop of branches carries one tensor in two arguments.
// CHECK-NOT: {{.}}
// CHECK: {{^}}1{{$}}
// CHECK-NOT: {{.}}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func private @show_dx3xi8(%v40: tensor<?x3xi8>) -> () {
  %v41 = arith.constant 1 : i8
  %v42 = arith.constant 0 : index
  %v43 = tensor.dim %v40, %v42 : tensor<?x3xi8>
  %v56 = arith.constant 1 : index
  %v57 = scf.for %v44 = %v42 to %v43 step %v56 iter_args(%v45 = %v41) -> (i8) {
    %v53 = arith.constant 3 : index
    %v54 = arith.constant 1 : index
    %v55 = scf.for %v47 = %v42 to %v53 step %v54 iter_args(%v48 = %v45) -> (i8) {
      %v49 = arith.constant 31 : i8
      %v50 = arith.muli %v48, %v49 : i8
      %v51 = tensor.extract %v40[%v44, %v47] : tensor<?x3xi8>
      %v52 = arith.addi %v50, %v51 : i8
      scf.yield %v52 : i8
    }
    scf.yield %v55 : i8
  }
  vector.print %v57 : i8
  return
}
func.func @main() -> () {
  %v1 = arith.constant 4 : index
  %v2 = tensor.empty(%v1) : tensor<?x3xi8>
  %v3 = arith.constant 74 : i8
  %v4 = linalg.fill ins(%v3 : i8) outs(%v2 : tensor<?x3xi8>) -> tensor<?x3xi8>
  %v5 = arith.constant 3 : index
  %v35 = arith.constant 0 : index
  cf.br ^bb36(%v35, %v4, %v4 : index, tensor<?x3xi8>, tensor<?x3xi8>)
  ^bb36(%v6: index, %v7: tensor<?x3xi8>, %v8: tensor<?x3xi8>):
  %v9 = arith.constant 0 : index
  %v10 = func.call @opaque(%v9) : (index) -> index
  cf.br ^bb17(%v9, %v7, %v7 : index, tensor<?x3xi8>, tensor<?x3xi8>)
  ^bb17(%v11: index, %v12: tensor<?x3xi8>, %v13: tensor<?x3xi8>):
  %v14 = arith.constant 1 : index
  %v15 = arith.addi %v11, %v14 : index
  %v16 = arith.cmpi slt, %v11, %v10 : index
  cf.cond_br %v16, ^bb17(%v15, %v12, %v13 : index, tensor<?x3xi8>, tensor<?x3xi8>), ^bb18(%v4, %v4, %v12 : tensor<?x3xi8>, tensor<?x3xi8>, tensor<?x3xi8>)
  ^bb18(%v19: tensor<?x3xi8>, %v20: tensor<?x3xi8>, %v21: tensor<?x3xi8>):
  %v22 = arith.constant 1 : index
  %v23 = arith.addi %v6, %v22 : index
  %v24 = arith.constant -50 : i8
  %v25 = tensor.dim %v7, %v9 : tensor<?x3xi8>
  %v26 = arith.remui %v6, %v25 : index
  %v27 = arith.remui %v6, %v5 : index
  %v28 = tensor.insert %v24 into %v7[%v26, %v27] : tensor<?x3xi8>
  %v29 = tensor.dim %v8, %v9 : tensor<?x3xi8>
  %v30 = arith.remui %v6, %v29 : index
  %v31 = arith.constant 2 : index
  %v32 = func.call @opaque(%v31) : (index) -> index
  %v33 = tensor.insert %v3 into %v8[%v30, %v32] : tensor<?x3xi8>
  %v34 = arith.cmpi slt, %v6, %v5 : index
  cf.cond_br %v34, ^bb36(%v23, %v33, %v33 : index, tensor<?x3xi8>, tensor<?x3xi8>), ^bb37(%v28, %v7 : tensor<?x3xi8>, tensor<?x3xi8>)
  ^bb37(%v38: tensor<?x3xi8>, %v39: tensor<?x3xi8>):
  func.call @show_dx3xi8(%v39) : (tensor<?x3xi8>) -> ()
  return
}
