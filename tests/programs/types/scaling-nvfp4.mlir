// The scaling ops with an 8-bit scale that has a fraction, as in NVFP4.
memref.global "private" @x : memref<4xf32> = dense<[2.0, -6.0, 12.5, 24.0]>
memref.global "private" @s : memref<4xf8E4M3FN> = dense<4.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %xs = memref.get_global @x : memref<4xf32>
  %ss = memref.get_global @s : memref<4xf8E4M3FN>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = vector.load %xs[%c0] : memref<4xf32>, vector<4xf32>
    %s = vector.load %ss[%c0] : memref<4xf8E4M3FN>, vector<4xf8E4M3FN>
    %q = arith.scaling_truncf %x, %s : vector<4xf32>, vector<4xf8E4M3FN> to vector<4xf4E2M1FN>
    %d = arith.scaling_extf %q, %s : vector<4xf4E2M1FN>, vector<4xf8E4M3FN> to vector<4xf32>
    %e:4 = vector.to_elements %d : vector<4xf32>
    // CHECK: 2 -6 12 24
    gpu.printf "%g %g %g %g\n", %e#0, %e#1, %e#2, %e#3 : f32, f32, f32, f32
    gpu.terminator
  }
  return
}
