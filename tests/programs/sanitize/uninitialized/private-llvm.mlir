// A load from an `llvm.alloca` spans an element that nothing wrote.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 0 : i32
  %wrong = arith.constant 1 : i32
  // CHECK: {{^}}7
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%start: i32) {
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %sevens = arith.constant dense<7> : vector<2xi32>
    %own = llvm.alloca %c1_i32 x !llvm.array<4 x i32> {alignment = 8} : (i32) -> !llvm.ptr
    llvm.store %sevens, %own : vector<2xi32>, !llvm.ptr
    %at = llvm.getelementptr %own[%start] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: {{.*}} index [2] of a private
    %pair = llvm.load %at {alignment = 4} : !llvm.ptr -> vector<2xi32>
    %value = vector.extract %pair[1] : i32 from vector<2xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
