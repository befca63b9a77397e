// Products are right whatever the order of a matrix's entries, even if that changes.
// REQUIRES: cuda

!Indices = memref<4xi32>

memref.global "private" constant @sorted : !Indices = dense<[0, 0, 1, 1]>
memref.global "private" constant @shuffled : !Indices = dense<[1, 0, 1, 0]>
memref.global "private" constant @backwards : !Indices = dense<[1, 0, 2, 0]>
memref.global "private" constant @positions : memref<3xi32> = dense<[0, 2, 4]>
memref.global "private" constant @values : memref<4xf32> = dense<[3.0, 1.0, 4.0, 2.0]>
memref.global "private" constant @x : memref<3xf32> = dense<[1.0, 10.0, 100.0]>

func.func @multiply(%a: !gpu.sparse.spmat_handle) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %room = memref.alloc() : memref<16xi8>
  %x = memref.get_global @x : memref<3xf32>
  %y = memref.alloc() : memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<2xf32>)
  %dx = gpu.create_dn_tensor %x, %c3 : index into memref<3xf32>
  %dy = gpu.create_dn_tensor %y, %c2 : index into memref<2xf32>
  gpu.spmv %a, %dx, %dy, %room : memref<16xi8> into f32
  %product = vector.load %y[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %product : vector<2xf32>
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %sorted = memref.get_global @sorted : !Indices
  %shuffled = memref.get_global @shuffled : !Indices
  %backwards = memref.get_global @backwards : !Indices
  %positions = memref.get_global @positions : memref<3xi32>
  %values = memref.get_global @values : memref<4xf32>

  // CHECK: ( 21, 43 )
  %unsorted = gpu.create_coo %c2, %c3, %c4, %shuffled, %sorted, %values
      : !Indices, !Indices, memref<4xf32>
  call @multiply(%unsorted) : (!gpu.sparse.spmat_handle) -> ()

  // Entries of one place add up.
  // CHECK-NEXT: ( 4, 60 )
  %twice = gpu.create_coo %c2, %c3, %c4, %sorted, %sorted, %values
      : !Indices, !Indices, memref<4xf32>
  call @multiply(%twice) : (!gpu.sparse.spmat_handle) -> ()

  // CHECK-NEXT: ( 31, 402 )
  %csr = gpu.create_csr %c2, %c3, %c4, %positions, %backwards, %values
      : memref<3xi32>, !Indices, memref<4xf32>
  call @multiply(%csr) : (!gpu.sparse.spmat_handle) -> ()

  // CHECK-NEXT: ( 31, 402 )
  // CHECK-NEXT: ( 31, 402 )
  %rows = gpu.alloc () : !Indices
  %columns = gpu.alloc () : !Indices
  %changing = gpu.create_coo %c2, %c3, %c4, %rows, %columns, %values
      : !Indices, !Indices, memref<4xf32>
  gpu.memcpy %rows, %sorted : !Indices, !Indices
  gpu.memcpy %columns, %backwards : !Indices, !Indices
  call @multiply(%changing) : (!gpu.sparse.spmat_handle) -> ()
  call @multiply(%changing) : (!gpu.sparse.spmat_handle) -> () // Again.

  // CHECK-NEXT: ( 3, 430 )
  gpu.memcpy %rows, %shuffled : !Indices, !Indices
  call @multiply(%changing) : (!gpu.sparse.spmat_handle) -> ()
  return
}
