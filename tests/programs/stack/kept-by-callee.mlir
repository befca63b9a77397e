// A callee keeps each trip's alloca in a table.
// CHECK-NOT: {{.}}
// CHECK: {{^}}1274{{$}}
// CHECK-NOT: {{.}}
func.func @keep35(%v36: memref<2xi32>, %v37: memref<3xmemref<2xi32>>, %v38: index) -> () {
  memref.store %v36, %v37[%v38] : memref<3xmemref<2xi32>>
  return
}
func.func @opaque(%i: index) -> index {
  return %i : index
}
func.func @main() -> () {
  %v0 = memref.alloca() : memref<4xi32>
  %v1 = memref.subview %v0[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  %v2 = memref.cast %v1 : memref<2xi32, strided<[1]>> to memref<2xi32>
  %v3 = arith.constant 899 : i32
  %v4 = arith.constant 0 : index
  memref.store %v3, %v2[%v4] : memref<2xi32>
  %v5 = arith.constant 982 : i32
  %v6 = arith.constant 1 : index
  memref.store %v5, %v2[%v6] : memref<2xi32>
  %v7 = memref.alloca() : memref<3xmemref<2xi32>>
  memref.store %v2, %v7[%v4] : memref<3xmemref<2xi32>>
  memref.store %v2, %v7[%v6] : memref<3xmemref<2xi32>>
  %v8 = arith.constant 2 : index
  memref.store %v2, %v7[%v8] : memref<3xmemref<2xi32>>
  %v9 = memref.alloca() : memref<3xmemref<2xi32>>
  memref.store %v2, %v9[%v4] : memref<3xmemref<2xi32>>
  memref.store %v2, %v9[%v6] : memref<3xmemref<2xi32>>
  memref.store %v2, %v9[%v8] : memref<3xmemref<2xi32>>
  scf.for %v10 = %v4 to %v6 step %v6 {
    %v11 = arith.constant 3 : index
    %v12 = arith.remui %v10, %v11 : index
    %v13 = memref.load %v9[%v12] : memref<3xmemref<2xi32>>
    memref.store %v2, %v9[%v4] : memref<3xmemref<2xi32>>
    %v42 = func.call @opaque(%v11) : (index) -> index
    scf.for %v15 = %v4 to %v42 step %v6 {
      %v16 = memref.alloca() : memref<2xi32>
      %v17 = arith.constant 26 : i32
      %v18 = arith.constant 7 : i32
      %v19 = arith.muli %v17, %v18 : i32
      %v20 = arith.index_cast %v10 : index to i32
      %v21 = arith.addi %v19, %v20 : i32
      %v22 = arith.muli %v21, %v18 : i32
      %v23 = arith.index_cast %v15 : index to i32
      %v24 = arith.addi %v22, %v23 : i32
      memref.store %v24, %v16[%v4] : memref<2xi32>
      %v25 = arith.constant 766 : i32
      %v26 = arith.muli %v25, %v18 : i32
      %v27 = arith.index_cast %v10 : index to i32
      %v28 = arith.addi %v26, %v27 : i32
      %v29 = arith.muli %v28, %v18 : i32
      %v30 = arith.index_cast %v15 : index to i32
      %v31 = arith.addi %v29, %v30 : i32
      %v32 = arith.remui %v10, %v8 : index
      %v33 = memref.load %v13[%v32] : memref<2xi32>
      %v34 = arith.addi %v31, %v33 : i32
      memref.store %v34, %v16[%v6] : memref<2xi32>
      %v39 = arith.remui %v15, %v11 : index
      func.call @keep35(%v16, %v7, %v39) : (memref<2xi32>, memref<3xmemref<2xi32>>, index) -> ()
      scf.yield
    }
    scf.yield
  }
  %v46 = arith.constant 4 : index
  %v47, %v48 = scf.for %v43 = %v4 to %v46 step %v6 iter_args(%v44 = %v2, %v45 = %v2) -> (memref<2xi32>, memref<2xi32>) {
    scf.yield %v45, %v45 : memref<2xi32>, memref<2xi32>
  }
  %v49 = func.call @opaque(%v8) : (index) -> index
  %v50 = memref.alloca(%v49) : memref<?xi32>
  %v51 = memref.cast %v50 : memref<?xi32> to memref<2xi32>
  %v52 = arith.constant 383 : i32
  %v53 = func.call @opaque(%v4) : (index) -> index
  %v54 = memref.load %v48[%v53] : memref<2xi32>
  %v55 = arith.addi %v52, %v54 : i32
  memref.store %v55, %v51[%v4] : memref<2xi32>
  %v56 = arith.constant 411 : i32
  %v57 = func.call @opaque(%v6) : (index) -> index
  %v58 = memref.load %v48[%v57] : memref<2xi32>
  %v59 = arith.addi %v56, %v58 : i32
  memref.store %v59, %v51[%v6] : memref<2xi32>
  %v60 = memref.load %v7[%v4] : memref<3xmemref<2xi32>>
  %v71 = func.call @opaque(%v4) : (index) -> index
  %v72 = memref.load %v60[%v71] : memref<2xi32>
  vector.print %v72 : i32
  return
}
