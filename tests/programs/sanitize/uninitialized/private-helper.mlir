// A function reads a view of a private buffer, of which another wrote a part.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

!Part = memref<2xi32, strided<[1], offset: ?>>

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  // CHECK: {{^}}7
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%start: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: note: the buffer was allocated here
    %own = memref.alloca(%c4) : memref<?xi32>
    func.call @write(%own, %c2) : (memref<?xi32>, index) -> ()
    %part = memref.subview %own[%start] [2] [1] : memref<?xi32> to !Part
    %value = func.call @read(%part, %c1) : (!Part, index) -> i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

func.func @write(%buffer: memref<?xi32>, %i: index) {
  %c7_i32 = arith.constant 7 : i32
  memref.store %c7_i32, %buffer[%i] : memref<?xi32>
  return
}

func.func @read(%part: !Part, %i: index) -> i32 {
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: {{.*}} index [3] of a private
  %value = memref.load %part[%i] : !Part
  return %value : i32
}

// CHECK-NOT: error:
