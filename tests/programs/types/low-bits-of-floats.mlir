// Storing the low bits of a float is no conversion.
// CHECK: 305419896
// CHECK-NEXT: 22136
// CHECK-NEXT: 120
func.func @main() {
  %c1 = arith.constant 1 : index
  %double = memref.alloc() : memref<f64>
  %single = memref.alloc() : memref<f32>
  %half = memref.alloc() : memref<f16>
  %x = arith.constant 0x4000000012345678 : f64
  %y = arith.constant 0x40005678 : f32
  %z = arith.constant 0x4078 : f16
  memref.store %x, %double[] : memref<f64>
  memref.store %y, %single[] : memref<f32>
  memref.store %z, %half[] : memref<f16>
  %word = memref.alloc() : memref<i32>
  %short = memref.alloc() : memref<i16>
  %byte = memref.alloc() : memref<i8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a = memref.load %double[] : memref<f64>
    %a2 = arith.addf %a, %a : f64
    %a_bits = arith.bitcast %a2 : f64 to i64
    %a_low = arith.trunci %a_bits : i64 to i32
    memref.store %a_low, %word[] : memref<i32>
    %b = memref.load %single[] : memref<f32>
    %b2 = arith.addf %b, %b : f32
    %b_bits = arith.bitcast %b2 : f32 to i32
    %b_low = arith.trunci %b_bits : i32 to i16
    memref.store %b_low, %short[] : memref<i16>
    %c = memref.load %half[] : memref<f16>
    %c2 = arith.addf %c, %c : f16
    %c_bits = arith.bitcast %c2 : f16 to i16
    %c_low = arith.trunci %c_bits : i16 to i8
    memref.store %c_low, %byte[] : memref<i8>
    gpu.terminator
  }
  %w = memref.load %word[] : memref<i32>
  %s = memref.load %short[] : memref<i16>
  %b = memref.load %byte[] : memref<i8>
  vector.print %w : i32
  vector.print %s : i16
  vector.print %b : i8
  return
}
