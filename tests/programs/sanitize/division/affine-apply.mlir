// A symbol that is the divisor of an affine map is zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : index
  %wrong = arith.constant 0 : index
  // CHECK: {{^}}3
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%divisor: index) {
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'affine.apply'
    %tiles = affine.apply affine_map<(i)[s] -> ((i + 9) ceildiv s)>(%tx)[%divisor]
    %value = arith.index_cast %tiles : index to i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
