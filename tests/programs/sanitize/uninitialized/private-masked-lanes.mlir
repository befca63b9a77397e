// A masked load reads one lane more than a masked store wrote.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 2 : index
  %wrong = arith.constant 3 : index
  // CHECK: {{^}}7
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %own = memref.alloca() : memref<4xi32>
    %sevens = arith.constant dense<7> : vector<4xi32>
    %written = vector.create_mask %c2 : vector<4xi1>
    vector.maskedstore %own[%c0], %written, %sevens : memref<4xi32>, vector<4xi1>, vector<4xi32>
    %read = vector.create_mask %count : vector<4xi1>
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: {{.*}} index [2] of a private
    %lanes = vector.maskedload %own[%c0], %read, %sevens
        : memref<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    %value = vector.extract %lanes[1] : i32 from vector<4xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
