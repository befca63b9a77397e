// Each call has its own `alloca`, which its callee writes.
// ARGS: --sanitize
// REQUIRES: cpu

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3_i32 = arith.constant 3 : i32
  %c4_i32 = arith.constant 4 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %sum = memref.alloca() : memref<i32>
    func.call @add_up(%c4_i32, %sum) : (i32, memref<i32>) -> ()
    func.call @add_up(%c3_i32, %sum) : (i32, memref<i32>) -> ()
    %value = memref.load %sum[] : memref<i32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  // CHECK: {{^}}6
  return
}

func.func @add_up(%n: i32, %sum: memref<i32>) {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %isLast = arith.cmpi eq, %n, %c0_i32 : i32
  scf.if %isLast {
    memref.store %c0_i32, %sum[] : memref<i32>
  } else {
    %rest = memref.alloca() : memref<i32>
    %less = arith.subi %n, %c1_i32 : i32
    func.call @add_up(%less, %rest) : (i32, memref<i32>) -> ()
    %part = memref.load %rest[] : memref<i32>
    %all = arith.addi %part, %n : i32
    memref.store %all, %sum[] : memref<i32>
  }
  return
}
