// The approximate instructions, to the digits that their error bounds leave, and what they flush.
// REQUIRES: cpu || sm_90

memref.global @cases : memref<2x4xf32> = dense<[
  [0.5625, 1.0e+38, 2.0e+38, -130.0],
  [2.3125, 1.0e+38, 2.0e+38, -130.0]]>

llvm.func @llvm.nvvm.ex2.approx.ftz.f(f32) -> f32

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<2x4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 2 {
      %row = vector.load %cases[%i, %tx] : memref<2x4xf32>, vector<4xf32>
      %x, %huge, %huge2, %low = vector.to_elements %row : vector<4xf32>
      %seven = arith.constant 7.0 : f32

      %power0 = llvm.call @llvm.nvvm.ex2.approx.ftz.f(%x) : (f32) -> f32
      %power1 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.f32"(%x) : (f32) -> f32
      %power2 = llvm.call_intrinsic "llvm.nvvm.lg2.approx.f"(%x) : (f32) -> f32
      gpu.printf "power %.3f %.3f %.3f\n", %power0, %power1, %power2 : f32, f32, f32

      %root0 = nvvm.rcp.approx.ftz.f %x : f32
      %root1 = llvm.call_intrinsic "llvm.nvvm.rsqrt.approx.f"(%x) : (f32) -> f32
      %root2 = llvm.call_intrinsic "llvm.nvvm.sqrt.approx.ftz.f"(%x) : (f32) -> f32
      %root3 = llvm.call_intrinsic "llvm.nvvm.div.approx.f"(%x, %seven) : (f32, f32) -> f32
      %root4 = llvm.call_intrinsic "llvm.nvvm.div.full"(%seven, %x) : (f32, f32) -> f32
      gpu.printf "root %.3f %.3f %.3f %.3f %.3f\n", %root0, %root1, %root2, %root3, %root4
          : f32, f32, f32, f32, f32

      %angle0 = llvm.call_intrinsic "llvm.nvvm.sin.approx.f"(%x) : (f32) -> f32
      %angle1 = llvm.call_intrinsic "llvm.nvvm.cos.approx.ftz.f"(%x) : (f32) -> f32
      %angle2 = llvm.call_intrinsic "llvm.nvvm.tanh.approx.f32"(%x) : (f32) -> f32
      %angle3 = llvm.intr.tanh(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
      gpu.printf "angle %.2f %.2f %.2f %.2f\n", %angle0, %angle1, %angle2, %angle3
          : f32, f32, f32, f32

      %flushed0 = llvm.call_intrinsic "llvm.nvvm.rcp.approx.ftz.f"(%huge) : (f32) -> f32
      %flushed1 = llvm.call_intrinsic "llvm.nvvm.div.approx.f"(%huge, %huge2) : (f32, f32) -> f32
      %flushed2 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.f32"(%low) : (f32) -> f32
      gpu.printf "flushed %g %g %g\n", %flushed0, %flushed1, %flushed2 : f32, f32, f32

      %x16 = arith.truncf %x : f32 to f16
      %pair = vector.broadcast %x16 : f16 to vector<2xf16>
      %powers = llvm.call_intrinsic "llvm.nvvm.ex2.approx.v2f16"(%pair)
          : (vector<2xf16>) -> vector<2xf16>
      %power16 = vector.extract %powers[1] : f16 from vector<2xf16>
      %narrow = arith.truncf %x : f32 to bf16
      %brain = llvm.call_intrinsic "llvm.nvvm.ex2.approx.ftz.bf16"(%narrow) : (bf16) -> bf16
      %half0 = arith.extf %power16 : f16 to f32
      %half1 = arith.extf %brain : bf16 to f32
      gpu.printf "half %.2g %.2g\n", %half0, %half1 : f32, f32
    }
    gpu.terminator
  }
  return
}

// CHECK:      power 1.477 1.477 -0.830
// CHECK-NEXT: root 1.778 1.333 0.750 0.080 12.444
// CHECK-NEXT: angle 0.53 0.85 0.51 0.51
// CHECK-NEXT: flushed 0 0 0{{$}}
// CHECK-NEXT: half 1.5 1.5
// CHECK-NEXT: power 4.967 4.967 1.209
// CHECK-NEXT: root 0.432 0.658 1.521 0.330 3.027
// CHECK-NEXT: angle 0.74 -0.68 0.98 0.98
// CHECK-NEXT: flushed 0 0 0{{$}}
// CHECK-NEXT: half 5 {{5|4\.9}}
