// On the host, a copy from a longer buffer to a shorter one, both unranked.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : index
  %wrong = arith.constant 3 : index
  // CHECK: ( 7, 7, 7, 7 )
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%size: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c7_i32 = arith.constant 7 : i32
  %in = memref.alloc(%c4) : memref<?xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%in : memref<?xi32>)
  %out = memref.alloc(%size) : memref<?xi32>
  %from = memref.cast %in : memref<?xi32> to memref<*xi32>
  %to = memref.cast %out : memref<?xi32> to memref<*xi32>
  // CHECK-DAG: :[[@LINE+2]]:{{[0-9]+}}: error: out of bounds:
  // CHECK-DAG: whose dimension 0 is 4 to one where it is 3
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  %result = vector.load %out[%c0] : memref<?xi32>, vector<4xi32>
  vector.print %result : vector<4xi32>
  return
}

// CHECK-NOT: error:
