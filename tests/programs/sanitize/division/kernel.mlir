// A kernel divides by zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 2 : i32
  %wrong = arith.constant 0 : i32
  // CHECK: {{^}}21
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%divisor: i32) {
  %c1 = arith.constant 1 : index
  %c42_i32 = arith.constant 42 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'arith.divsi' {{.*}} thread
    %value = arith.divsi %c42_i32, %divisor : i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
