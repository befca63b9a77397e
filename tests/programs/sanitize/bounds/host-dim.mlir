// On the host, the size of a dimension that an unranked buffer lacks.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  %buffer = memref.alloc() : memref<3x77xi32>
  %any = memref.cast %buffer : memref<3x77xi32> to memref<*xi32>
  // CHECK: 77
  call @run(%any, %right) : (memref<*xi32>, index) -> ()
  call @run(%any, %wrong) : (memref<*xi32>, index) -> ()
  return
}

func.func @run(%buffer: memref<*xi32>, %axis: index) {
  // CHECK-DAG: :[[@LINE+2]]:{{[0-9]+}}: error: out of bounds:
  // CHECK-DAG: asks for dimension 2 of a buffer of rank 2
  %size = memref.dim %buffer, %axis : memref<*xi32>
  vector.print %size : index
  return
}

// CHECK-NOT: error:
