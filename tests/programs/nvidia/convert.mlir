// Packed conversions and tf32, with rounding, relu and satfinite, on ties, overflows, NaN and
// subnormals.
// REQUIRES: cpu || sm_90

memref.global @cases : memref<4x2xf32> = dense<[
  [1.0004883, -1.1879883],
  [70000.0, -3.4e+38],
  [0x7FC00000, 0xFF800000],
  [0.003, -1.0e-07]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<4x2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 4 {
      %row = vector.load %cases[%i, %tx] : memref<4x2xf32>, vector<2xf32>
      %a, %b = vector.to_elements %row : vector<2xf32>
      %half0 = nvvm.convert.f32x2.to.f16x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xf16>
      %half_bits0 = llvm.bitcast %half0 : vector<2xf16> to i32
      %half1 = nvvm.convert.f32x2.to.f16x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rz>, relu = true}
          : vector<2xf16>
      %half_bits1 = llvm.bitcast %half1 : vector<2xf16> to i32
      %half2 = nvvm.convert.f32x2.to.f16x2 %a, %b
          {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xf16>
      %half_bits2 = llvm.bitcast %half2 : vector<2xf16> to i32
      gpu.printf "half %08x %08x %08x\n", %half_bits0, %half_bits1, %half_bits2 : i32, i32, i32

      %brain0 = nvvm.convert.f32x2.to.bf16x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xbf16>
      %brain_bits0 = llvm.bitcast %brain0 : vector<2xbf16> to i32
      %brain1 = nvvm.convert.f32x2.to.bf16x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rz>} : vector<2xbf16>
      %brain_bits1 = llvm.bitcast %brain1 : vector<2xbf16> to i32
      %brain2 = nvvm.convert.f32x2.to.bf16x2 %a, %b
          {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xbf16>
      %brain_bits2 = llvm.bitcast %brain2 : vector<2xbf16> to i32
      gpu.printf "brain %08x %08x %08x\n", %brain_bits0, %brain_bits1, %brain_bits2 : i32, i32, i32

      %tensor0 = nvvm.convert.float.to.tf32 %b {rnd = #nvvm.fp_rnd_mode<rna>}
      %tensor1 = nvvm.convert.float.to.tf32 %b
          {rnd = #nvvm.fp_rnd_mode<rna>, sat = #nvvm.sat_mode<satfinite>}
      %tensor2 = nvvm.convert.float.to.tf32 %a {rnd = #nvvm.fp_rnd_mode<rn>}
      %tensor3 = nvvm.convert.float.to.tf32 %b {rnd = #nvvm.fp_rnd_mode<rz>}
      %tensor4 = nvvm.convert.float.to.tf32 %b {rnd = #nvvm.fp_rnd_mode<rn>, relu = true}
      gpu.printf "tensor %08x %08x %08x %08x %08x\n",
          %tensor0, %tensor1, %tensor2, %tensor3, %tensor4 : i32, i32, i32, i32, i32

      %narrow0 = nvvm.convert.f32x2.to.f8x2 %a, %b
          {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xi8> (f8E4M3FN)
      %narrow_bits0 = llvm.bitcast %narrow0 : vector<2xi8> to i16
      %narrow1 = nvvm.convert.f32x2.to.f8x2 %a, %b
          {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xi8> (f8E5M2)
      %narrow_bits1 = llvm.bitcast %narrow1 : vector<2xi8> to i16
      %narrow2 = nvvm.convert.f16x2.to.f8x2 %half0 {relu = true} : vector<2xf16> -> i16 (f8E4M3FN)
      gpu.printf "narrow %04hx %04hx %04hx\n",
          %narrow_bits0, %narrow_bits1, %narrow2 : i16, i16, i16

      %wide0 = nvvm.convert.f8x2.to.f16x2 %narrow0 : vector<2xi8> (f8E4M3FN) -> vector<2xf16>
      %wide_bits0 = llvm.bitcast %wide0 : vector<2xf16> to i32
      %wide1 = nvvm.convert.f8x2.to.f16x2 %narrow1 {relu = true}
          : vector<2xi8> (f8E5M2) -> vector<2xf16>
      %wide_bits1 = llvm.bitcast %wide1 : vector<2xf16> to i32
      gpu.printf "wide %08x %08x\n", %wide_bits0, %wide_bits1 : i32, i32

      %called0 = llvm.call_intrinsic "llvm.nvvm.ff2bf16x2.rz.relu"(%a, %b)
          : (f32, f32) -> vector<2xbf16>
      %called_bits0 = llvm.bitcast %called0 : vector<2xbf16> to i32
      %called1 = llvm.call_intrinsic "llvm.nvvm.ff.to.e4m3x2.rn"(%a, %b) : (f32, f32) -> i16
      %called2 = llvm.call_intrinsic "llvm.nvvm.e4m3x2.to.f16x2.rn"(%called1)
          : (i16) -> vector<2xf16>
      %called_bits2 = llvm.bitcast %called2 : vector<2xf16> to i32
      %called3 = llvm.call_intrinsic "llvm.nvvm.f2tf32.rna"(%b) : (f32) -> i32
      gpu.printf "called %08x %04hx %08x %08x\n",
          %called_bits0, %called1, %called_bits2, %called3 : i32, i16, i32, i32

      %whole0 = llvm.call_intrinsic "llvm.nvvm.f2i.rm"(%b) : (f32) -> i32
      %whole1 = llvm.call_intrinsic "llvm.nvvm.f2ui.rp"(%a) : (f32) -> i32
      %whole2 = llvm.call_intrinsic "llvm.nvvm.i2f.rp"(%called3) : (i32) -> f32
      %whole_bits2 = arith.bitcast %whole2 : f32 to i32
      %whole3 = llvm.call_intrinsic "llvm.nvvm.ui2f.rz"(%whole0) : (i32) -> f32
      %whole_bits3 = arith.bitcast %whole3 : f32 to i32
      gpu.printf "whole %08x %08x %08x %08x\n",
          %whole0, %whole1, %whole_bits2, %whole_bits3 : i32, i32, i32, i32
    }
    gpu.terminator
  }
  return
}

// CHECK:      half 3c00bcc0 3c000000 3c00bcc0
// CHECK-NEXT: brain 3f80bf98 3f80bf98 3f80bf98
// CHECK-NEXT: tensor bf982000 bf982000 3f800000 bf980000 00000000
// CHECK-NEXT: narrow 38ba 3cbd 3800
// CHECK-NEXT: wide 3c00bd00 3c000000
// CHECK-NEXT: called 3f800000 38ba 3c00bd00 bf982000
// CHECK-NEXT: whole fffffffe 00000002 ce80cfc0 4f7fffff
// CHECK-NEXT: half 7c00fc00 7bff0000 7bfffbff
// CHECK-NEXT: brain 4789ff80 4788ff7f 4789ff7f
// CHECK-NEXT: tensor ff7fc000 ff7fc000 4788c000 ff7fc000 00000000
// CHECK-NEXT: narrow 7efe 7bfb 7e00
// CHECK-NEXT: wide 5f00df00 7b000000
// CHECK-NEXT: called 47880000 7efe 5f00df00 ff7fc000
// CHECK-NEXT: whole 80000000 00011170 cb004000 4f000000
// CHECK-NEXT: half 7ffffc00 7fff0000 7ffffbff
// CHECK-NEXT: brain 7fffff80 7fffff80 7fffff7f
// CHECK-NEXT: tensor ff800000 ff7fe000 7fffe000 ff800000 00000000
// CHECK-NEXT: narrow 7ffe 7ffb 7f00
// CHECK-NEXT: wide 7fffdf00 7fff0000
// CHECK-NEXT: called 7fff0000 7ffe 7fffdf00 ff800000
// CHECK-NEXT: whole 80000000 00000000 cb000000 4f000000
// CHECK-NEXT: half 1a258002 1a240000 1a258002
// CHECK-NEXT: brain 3b45b3d7 3b44b3d6 3b45b3d7
// CHECK-NEXT: tensor b3d6c000 b3d6c000 3b44a000 b3d6a000 00000000
// CHECK-NEXT: narrow 0280 1a80 0200
// CHECK-NEXT: wide 1c008000 1a000000
// CHECK-NEXT: called 3b440000 0280 1c008000 b3d6c000
// CHECK-NEXT: whole ffffffff 00000001 ce985280 4f7fffff
