// The scaling ops with each kind of scale. Of a wide one only the exponent counts, and a result is
// finite even where the scale alone would overflow the result's type.
// ARGS: --block 1 --input 0.75 --input 1.5 --input 3 --input 1048576 --input 0.0001220703125
// ARGS: --input 7

gpu.module @kernels {
  gpu.func @scale(%nibble: f6E2M3FN, %fraction: f8E5M2, %wide: f32, %power: f8E8M0FNU,
                  %tiny: f8E5M2, %x: bf16) kernel {
    %a = arith.scaling_extf %nibble, %fraction : f6E2M3FN, f8E5M2 to bf16
    %b = arith.scaling_extf %nibble, %wide : f6E2M3FN, f32 to f64
    %c = arith.scaling_extf %tiny, %power : f8E5M2, f8E8M0FNU to f16
    %d = arith.scaling_extf %nibble, %nibble : f6E2M3FN, f6E2M3FN to f8E4M3FN
    // CHECK: 1.125 1.5 128 0.5625
    gpu.printf "%g %g %g %g\n", %a, %b, %c, %d : bf16, f64, f16, f8E4M3FN
    %e = arith.scaling_truncf %x, %fraction : bf16, f8E5M2 to f4E2M1FN
    %f = arith.scaling_truncf %x, %fraction upward : bf16, f8E5M2 to f4E2M1FN
    %g = arith.scaling_truncf %x, %wide toward_zero : bf16, f32 to f4E2M1FN
    // CHECK-NEXT: 4 6 3
    gpu.printf "%g %g %g\n", %e, %f, %g : f4E2M1FN, f4E2M1FN, f4E2M1FN
    gpu.return
  }
}
