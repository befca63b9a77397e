// The body of an atomic divides by the element, which is zero.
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
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c42_i32 = arith.constant 42 : i32
  %cell = memref.alloc() : memref<1xi32>
  memref.store %divisor, %cell[%c0] : memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %old = memref.generic_atomic_rmw %cell[%c0] : memref<1xi32> {
    ^bb0(%current: i32):
      // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: 'arith.divui'
      %next = arith.divui %c42_i32, %current : i32
      memref.atomic_yield %next : i32
    }
    gpu.terminator
  }
  %result = memref.load %cell[%c0] : memref<1xi32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
