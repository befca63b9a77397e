// Each rounding mode, on ties, underflows and overflows. Without one, a scale is the exponent.

memref.global @cases : memref<3x3xf32> = dense<[
  [1.0625, -2.5, 1.0004883],
  [-1.0e-05, 5.5, -65520.0],
  [470.0, 0.25, 1.0e-09]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<3x3xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 3 {
      %row = vector.load %cases[%i, %tx] : memref<3x3xf32>, vector<3xf32>
      %a, %b, %c = vector.to_elements %row : vector<3xf32>

      %byte0 = arith.truncf %a to_nearest_even : f32 to f8E4M3FN
      %byte1 = arith.truncf %a to_nearest_away : f32 to f8E4M3FN
      %byte2 = arith.truncf %a upward : f32 to f8E4M3FN
      %byte3 = arith.truncf %a downward : f32 to f8E4M3FN
      %byte4 = arith.truncf %a toward_zero : f32 to f8E4M3FN
      gpu.printf "byte %.7g %.7g %.7g %.7g %.7g\n", %byte0, %byte1, %byte2, %byte3, %byte4
          : f8E4M3FN, f8E4M3FN, f8E4M3FN, f8E4M3FN, f8E4M3FN

      %nibble0 = arith.truncf %b to_nearest_even : f32 to f4E2M1FN
      %nibble1 = arith.truncf %b to_nearest_away : f32 to f4E2M1FN
      %nibble2 = arith.truncf %b upward : f32 to f4E2M1FN
      %nibble3 = arith.truncf %b downward : f32 to f4E2M1FN
      %nibble4 = arith.truncf %b toward_zero : f32 to f4E2M1FN
      gpu.printf "nibble %.7g %.7g %.7g %.7g %.7g\n",
          %nibble0, %nibble1, %nibble2, %nibble3, %nibble4
          : f4E2M1FN, f4E2M1FN, f4E2M1FN, f4E2M1FN, f4E2M1FN

      %half0 = arith.truncf %c to_nearest_even : f32 to f16
      %half1 = arith.truncf %c to_nearest_away : f32 to f16
      %half2 = arith.truncf %c upward : f32 to f16
      %half3 = arith.truncf %c downward : f32 to f16
      %half4 = arith.truncf %c toward_zero : f32 to f16
      gpu.printf "half %.7g %.7g %.7g %.7g %.7g\n", %half0, %half1, %half2, %half3, %half4
          : f16, f16, f16, f16, f16

      %scale0 = arith.truncf %a : f32 to f8E8M0FNU
      %scale1 = arith.truncf %a upward : f32 to f8E8M0FNU
      %scale2 = arith.truncf %a to_nearest_even : f32 to f8E8M0FNU
      gpu.printf "scale %g %g %g\n", %scale0, %scale1, %scale2 : f8E8M0FNU, f8E8M0FNU, f8E8M0FNU
    }
    gpu.terminator
  }
  return
}

// CHECK:      byte 1 1.125 1.125 1 1
// CHECK-NEXT: nibble -2 -3 -2 -3 -2
// CHECK-NEXT: half 1 1.000977 1.000977 1 1
// CHECK-NEXT: scale 1 2 1
// CHECK-NEXT: byte -0 -0 -0 -0.001953125 -0
// CHECK-NEXT: nibble 6 6 6 4 4
// CHECK-NEXT: half -inf -inf -65504 -inf -65504
// CHECK-NEXT: scale 7.62939e-06 1.52588e-05 7.62939e-06
// CHECK-NEXT: byte nan nan nan 448 448
// CHECK-NEXT: nibble 0 0.5 0.5 0 0
// CHECK-NEXT: half 0 0 5.960464e-08 0 0
// CHECK-NEXT: scale 256 512 512
