// One lane of a vector divides by zero.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : i32
  %wrong = arith.constant 0 : i32
  // CHECK: {{^}}2
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%divisor: i32) {
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %ones = arith.constant dense<1> : vector<2x3xi32>
    %sevens = arith.constant dense<7> : vector<2x3xi32>
    %divisors = vector.insert %divisor, %ones[1, 2] : i32 into vector<2x3xi32>
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: division by zero: {{.*}} index [1, 2]
    %quotients = arith.ceildivui %sevens, %divisors : vector<2x3xi32>
    %value = vector.extract %quotients[1, 2] : i32 from vector<2x3xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
