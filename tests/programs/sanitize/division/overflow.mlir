// The least integer has no negation.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant -2147483647 : i32
  %wrong = arith.constant -2147483648 : i32
  // CHECK: {{^}}2147483647
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%dividend: i32) {
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %divisor = arith.constant -1 : i32
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division overflow: {{.*}} -2^31 by -1
    %value = arith.floordivsi %dividend, %divisor : i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
