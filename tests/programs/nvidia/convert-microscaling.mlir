// Conversions to and from fp6, fp4 and the scales of the microscaling formats.
// REQUIRES: cpu || tcgen05

memref.global @cases : memref<4x2xf32> = dense<[
  [2.5, -0.8],
  [100.0, -5.0],
  [0x7FC00000, 0.25],
  [3.0e+38, 1.0e-39]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<4x2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 4 {
      %row = vector.load %cases[%i, %tx] : memref<4x2xf32>, vector<2xf32>
      %a, %b = vector.to_elements %row : vector<2xf32>
      %narrow0 = nvvm.convert.f32x2.to.f6x2 %a, %b : vector<2xi8> (f6E2M3FN)
      %narrow_bits0 = llvm.bitcast %narrow0 : vector<2xi8> to i16
      %narrow1 = nvvm.convert.f32x2.to.f6x2 %a, %b {relu = true} : i16 (f6E3M2FN)
      %narrow2 = nvvm.convert.f32x2.to.f4x2 %a, %b : i8 (f4E2M1FN)
      %narrow3 = llvm.call_intrinsic "llvm.nvvm.ff.to.e2m1x2.rn.relu.satfinite"(%a, %b)
          : (f32, f32) -> i16
      gpu.printf "narrow %04hx %04hx %02hhx %04hx\n",
          %narrow_bits0, %narrow1, %narrow2, %narrow3 : i16, i16, i8, i16

      %scale0 = nvvm.convert.f32x2.to.f8x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rz>}
          : vector<2xi8> (f8E8M0FNU)
      %scale_bits0 = llvm.bitcast %scale0 : vector<2xi8> to i16
      %scale1 = nvvm.convert.f32x2.to.f8x2 %a, %b {rnd = #nvvm.fp_rnd_mode<rp>}
          : vector<2xi8> (f8E8M0FNU)
      %scale_bits1 = llvm.bitcast %scale1 : vector<2xi8> to i16
      %scale2 = nvvm.convert.f32x2.to.f8x2 %a, %b
          {rnd = #nvvm.fp_rnd_mode<rp>, sat = #nvvm.sat_mode<satfinite>} : vector<2xi8> (f8E8M0FNU)
      %scale_bits2 = llvm.bitcast %scale2 : vector<2xi8> to i16
      gpu.printf "scale %04hx %04hx %04hx\n",
          %scale_bits0, %scale_bits1, %scale_bits2 : i16, i16, i16

      %wide0 = nvvm.convert.f6x2.to.f16x2 %narrow0 : vector<2xi8> (f6E2M3FN) -> vector<2xf16>
      %wide_bits0 = llvm.bitcast %wide0 : vector<2xf16> to i32
      %wide1 = nvvm.convert.f4x2.to.f16x2 %narrow2 : i8 (f4E2M1FN) -> vector<2xf16>
      %wide_bits1 = llvm.bitcast %wide1 : vector<2xf16> to i32
      %wide2 = nvvm.convert.f8x2.to.bf16x2 %scale0 : vector<2xi8> (f8E8M0FNU) -> vector<2xbf16>
      %wide_bits2 = llvm.bitcast %wide2 : vector<2xbf16> to i32
      %wide3 = nvvm.convert.bf16x2.to.f8x2 %wide2 {rnd = #nvvm.fp_rnd_mode<rp>}
          : vector<2xbf16> -> i16 (f8E8M0FNU)
      gpu.printf "wide %08x %08x %08x %04hx\n",
          %wide_bits0, %wide_bits1, %wide_bits2, %wide3 : i32, i32, i32, i16
    }
    gpu.terminator
  }
  return
}

// CHECK:      narrow 1226 1100 4a 0040
// CHECK-NEXT: scale 807e 817f 817f
// CHECK-NEXT: wide 4100ba00 4000bc00 40003f00 807e
// CHECK-NEXT: narrow 1f3a 1f00 7e 0070
// CHECK-NEXT: scale 8581 8682 8682
// CHECK-NEXT: wide 4780c500 4600c400 42804080 8581
// CHECK-NEXT: narrow 1f02 1f04 70 0070
// CHECK-NEXT: scale ff7d ff7d ff7d
// CHECK-NEXT: wide 47803400 46000000 7fff3e80 ff7d
// CHECK-NEXT: narrow 1f00 1f00 70 0070
// CHECK-NEXT: scale fe00 ff00 fe00
// CHECK-NEXT: wide 47800000 46000000 7f000040 fe00
