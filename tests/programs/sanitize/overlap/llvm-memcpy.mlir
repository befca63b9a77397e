// The ends of an `llvm.intr.memcpy` of private memory share a byte.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : i32
  %wrong = arith.constant 3 : i32
  // CHECK: {{^}}7
  call @run(%right) : (i32) -> ()
  call @run(%wrong) : (i32) -> ()
  return
}

func.func @run(%start: i32) {
  %c1 = arith.constant 1 : index
  %c4_i32 = arith.constant 4 : i32
  %c7_i32 = arith.constant 7 : i32
  %c8_i32 = arith.constant 8 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: note: the buffer was allocated here
    %from = llvm.alloca %c8_i32 x i8 : (i32) -> !llvm.ptr
    llvm.store %c7_i32, %from {alignment = 1} : i32, !llvm.ptr
    %to = llvm.getelementptr %from[%start] : (!llvm.ptr, i32) -> !llvm.ptr, i8
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy: index [0] {{.*}} [3]
    "llvm.intr.memcpy"(%to, %from, %c4_i32) <{isVolatile = false}>
        : (!llvm.ptr, !llvm.ptr, i32) -> ()
    %value = llvm.load %to {alignment = 1} : !llvm.ptr -> i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  return
}

// CHECK-NOT: error:
