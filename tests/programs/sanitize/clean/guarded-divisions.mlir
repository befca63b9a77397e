// A guard skips the divisor of zero, and only signed divisions overflow.
// ARGS: --sanitize

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %out = memref.alloc() : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %least = arith.constant -2147483648 : i32
    %id = arith.index_cast %tx : index to i32
    %divisor = arith.subi %id, %c1_i32 : i32
    %isZero = arith.cmpi eq, %divisor, %c0_i32 : i32
    %value = scf.if %isZero -> i32 {
      %quotient = arith.divsi %least, %id : i32
      scf.yield %quotient : i32
    } else {
      %quotient = arith.divui %least, %divisor : i32
      scf.yield %quotient : i32
    }
    memref.store %value, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %result = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  // CHECK: ( 0, -2147483648, -2147483648, 1073741824 )
  vector.print %result : vector<4xi32>
  return
}
