// A narrowing conversion follows its rounding mode.
memref.global "private" @g : memref<1xf32> = dense<-1.0009>
func.func @main() {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @g : memref<1xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %g[%tx] : memref<1xf32>
    %a = arith.truncf %x toward_zero : f32 to f16
    %b = arith.truncf %x downward : f32 to bf16
    %c = arith.truncf %x upward : f32 to f16
    %d = arith.truncf %x downward : f32 to f8E5M2
    // CHECK: -1 -1.00781 -1 -1.25
    gpu.printf "%g %g %g %g\n", %a, %b, %c, %d : f16, bf16, f16, f8E5M2
    gpu.terminator
  }
  return
}
