// The intrinsics for arithmetic on floats that PTX defines exactly. In the second case, the product
// is a tie in bf16, which the tiny addend breaks.
// REQUIRES: cpu || sm_90

memref.global @cases : memref<6x3xf32> = dense<[
  [1.1, -1.0e-20, 3.0],
  [17.0, 17.0, 1.0e-30],
  [3.0e+38, 3.0e+38, -1.0],
  [1.0e-40, -1.0e-40, 1.0e-40],
  [0.0, -0.0, 2.5],
  [-2.5, 0x7FC00000, 1.0]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<6x3xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 6 {
      %row = vector.load %cases[%i, %tx] : memref<6x3xf32>, vector<3xf32>
      %a, %b, %c = vector.to_elements %row : vector<3xf32>
      %a16 = arith.truncf %a : f32 to bf16
      %b16 = arith.truncf %b : f32 to bf16
      %c16 = arith.truncf %c : f32 to bf16

      %sum0 = llvm.call_intrinsic "llvm.nvvm.add.rn.f"(%a, %b) : (f32, f32) -> f32
      %sum_bits0 = arith.bitcast %sum0 : f32 to i32
      %sum1 = llvm.call_intrinsic "llvm.nvvm.add.rz.f"(%a, %b) : (f32, f32) -> f32
      %sum_bits1 = arith.bitcast %sum1 : f32 to i32
      %sum2 = llvm.call_intrinsic "llvm.nvvm.fma.rm.f"(%a, %c, %b) : (f32, f32, f32) -> f32
      %sum_bits2 = arith.bitcast %sum2 : f32 to i32
      %sum3 = llvm.call_intrinsic "llvm.nvvm.fma.rp.f"(%a, %b, %c) : (f32, f32, f32) -> f32
      %sum_bits3 = arith.bitcast %sum3 : f32 to i32
      %sum4 = llvm.call_intrinsic "llvm.nvvm.add.rn.ftz.f"(%a, %c) : (f32, f32) -> f32
      %sum_bits4 = arith.bitcast %sum4 : f32 to i32
      gpu.printf "sum %08x %08x %08x %08x %08x\n",
          %sum_bits0, %sum_bits1, %sum_bits2, %sum_bits3, %sum_bits4 : i32, i32, i32, i32, i32

      %product0 = llvm.call_intrinsic "llvm.nvvm.mul.rp.f"(%a, %c) : (f32, f32) -> f32
      %product_bits0 = arith.bitcast %product0 : f32 to i32
      %product1 = llvm.call_intrinsic "llvm.nvvm.div.rz.f"(%a, %c) : (f32, f32) -> f32
      %product_bits1 = arith.bitcast %product1 : f32 to i32
      %product2 = llvm.call_intrinsic "llvm.nvvm.rcp.rn.f"(%c) : (f32) -> f32
      %product_bits2 = arith.bitcast %product2 : f32 to i32
      %product3 = llvm.call_intrinsic "llvm.nvvm.fma.rn.relu.bf16"(%a16, %b16, %c16)
          : (bf16, bf16, bf16) -> bf16
      %product_bits3 = arith.bitcast %product3 : bf16 to i16
      gpu.printf "product %08x %08x %08x %04hx\n",
          %product_bits0, %product_bits1, %product_bits2, %product_bits3 : i32, i32, i32, i16

      %choice0 = llvm.call_intrinsic "llvm.nvvm.fmax.f"(%a, %b) : (f32, f32) -> f32
      %choice_bits0 = arith.bitcast %choice0 : f32 to i32
      %choice1 = llvm.call_intrinsic "llvm.nvvm.fmin.f"(%a, %b) : (f32, f32) -> f32
      %choice_bits1 = arith.bitcast %choice1 : f32 to i32
      %choice2 = llvm.call_intrinsic "llvm.nvvm.fmax.nan.f"(%a, %b) : (f32, f32) -> f32
      %choice_bits2 = arith.bitcast %choice2 : f32 to i32
      %choice3 = llvm.call_intrinsic "llvm.nvvm.fmin.xorsign.abs.f"(%a, %b) : (f32, f32) -> f32
      %choice_bits3 = arith.bitcast %choice3 : f32 to i32
      %choice4 = llvm.call_intrinsic "llvm.nvvm.saturate.f"(%b) : (f32) -> f32
      %choice_bits4 = arith.bitcast %choice4 : f32 to i32
      gpu.printf "choice %08x %08x %08x %08x %08x\n",
          %choice_bits0, %choice_bits1, %choice_bits2, %choice_bits3, %choice_bits4
              : i32, i32, i32, i32, i32
    }
    gpu.terminator
  }
  return
}

// CHECK:      sum 3f8ccccd 3f8ccccc 40533333 40400000 40833333
// CHECK-NEXT: product 40533334 3ebbbbbc 3eaaaaab 4040
// CHECK-NEXT: choice 3f8ccccd 9e3ce508 3f8ccccd 9e3ce508 00000000
// CHECK-NEXT: sum 42080000 42080000 41880000 43908001 41880000
// CHECK-NEXT: product 0fac6686 735691f6 7149f2ca 4391
// CHECK-NEXT: choice 41880000 41880000 41880000 41880000 3f800000
// CHECK-NEXT: sum 7f800000 7f7fffff 80000000 7f800000 7f61b1e6
// CHECK-NEXT: product ff61b1e6 ff61b1e6 bf800000 7f80
// CHECK-NEXT: choice 7f61b1e6 7f61b1e6 7f61b1e6 7f61b1e6 3f800000
// CHECK-NEXT: sum 00000000 00000000 800116c2 000116c2 00000000
// CHECK-NEXT: product 00000001 3f800000 7f800000 0001
// CHECK-NEXT: choice 000116c2 800116c2 000116c2 800116c2 00000000
// CHECK-NEXT: sum 00000000 00000000 80000000 40200000 40200000
// CHECK-NEXT: product 00000000 00000000 3ecccccd 4020
// CHECK-NEXT: choice 00000000 80000000 00000000 80000000 00000000
// CHECK-NEXT: sum 7fffffff 7fffffff 7fffffff 7fffffff bfc00000
// CHECK-NEXT: product c0200000 c0200000 3f800000 7fff
// CHECK-NEXT: choice c0200000 c0200000 7fffffff c0200000 00000000
