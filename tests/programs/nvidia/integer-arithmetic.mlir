// dp4a and dp2a with each signedness, and the intrinsics for arithmetic on integers.
// UNSUPPORTED: hip, vulkan

memref.global @cases : memref<2x3xi32> = dense<[
  [0x80FF7F01, 0xFE037F80, 0x00000005],
  [0x12345678, 0x9ABCDEF0, 0x7FFFFFFF]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<2x3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 2 {
      %row = vector.load %cases[%i, %tx] : memref<2x3xi32>, vector<3xi32>
      %a, %b, %c = vector.to_elements %row : vector<3xi32>
      %true = arith.constant true
      %a8 = llvm.bitcast %a : i32 to vector<4xi8>
      %a16 = llvm.bitcast %a : i32 to vector<2xi16>
      %b8 = llvm.bitcast %b : i32 to vector<4xi8>

      %four0 = nvvm.dot.accumulate.4way %a8 <signed>, %b8 <signed>, %c : vector<4xi8>, vector<4xi8>
      %four1 = nvvm.dot.accumulate.4way %a8 <signed>, %b8 <unsigned>, %c
          : vector<4xi8>, vector<4xi8>
      %four2 = nvvm.dot.accumulate.4way %a8 <unsigned>, %b8 <signed>, %c
          : vector<4xi8>, vector<4xi8>
      %four3 = nvvm.dot.accumulate.4way %a8 <unsigned>, %b8 <unsigned>, %c
          : vector<4xi8>, vector<4xi8>
      gpu.printf "four %08x %08x %08x %08x\n", %four0, %four1, %four2, %four3 : i32, i32, i32, i32

      %two0 = nvvm.dot.accumulate.2way %a16 <signed>, %b8 <signed>, %c {b_hi = false}
          : vector<2xi16>, vector<4xi8>
      %two1 = nvvm.dot.accumulate.2way %a16 <signed>, %b8 <unsigned>, %c {b_hi = true}
          : vector<2xi16>, vector<4xi8>
      %two2 = nvvm.dot.accumulate.2way %a16 <unsigned>, %b8 <signed>, %c {b_hi = true}
          : vector<2xi16>, vector<4xi8>
      gpu.printf "two %08x %08x %08x\n", %two0, %two1, %two2 : i32, i32, i32

      %called0 = llvm.call_intrinsic "llvm.nvvm.idp4a.u.s"(%a, %b, %c) : (i32, i32, i32) -> i32
      %called1 = llvm.call_intrinsic "llvm.nvvm.idp2a.s.u"(%a, %b, %true, %c)
          : (i32, i32, i1, i32) -> i32
      gpu.printf "called %08x %08x\n", %called0, %called1 : i32, i32

      %product0 = llvm.call_intrinsic "llvm.nvvm.mulhi.i"(%a, %b) : (i32, i32) -> i32
      %product1 = llvm.call_intrinsic "llvm.nvvm.mulhi.ui"(%a, %b) : (i32, i32) -> i32
      %product2 = llvm.call_intrinsic "llvm.nvvm.mul24.i"(%a, %b) : (i32, i32) -> i32
      %product3 = llvm.call_intrinsic "llvm.nvvm.mul24.ui"(%a, %b) : (i32, i32) -> i32
      gpu.printf "product %08x %08x %08x %08x\n",
          %product0, %product1, %product2, %product3 : i32, i32, i32, i32

      %other0 = llvm.call_intrinsic "llvm.nvvm.sad.i"(%a, %b, %c) : (i32, i32, i32) -> i32
      %other1 = llvm.call_intrinsic "llvm.nvvm.sad.ui"(%a, %b, %c) : (i32, i32, i32) -> i32
      %other2 = llvm.call_intrinsic "llvm.nvvm.fshl.clamp.i32"(%a, %b, %c) : (i32, i32, i32) -> i32
      %other3 = llvm.call_intrinsic "llvm.nvvm.fshr.clamp.i32"(%a, %b, %c) : (i32, i32, i32) -> i32
      gpu.printf "other %08x %08x %08x %08x\n",
          %other0, %other1, %other2, %other3 : i32, i32, i32, i32
    }
    gpu.terminator
  }
  return
}

// CHECK:      four 00003f83 ffffc083 00004083 0000c183
// CHECK-NEXT: two ff817e06 ff837a0a 00007b0a
// CHECK-NEXT: called 00004083 ff837a0a
// CHECK-NEXT: product 00fc44bf 7fff4340 3cc3ff80 bcc3ff80
// CHECK-NEXT: other 7d040084 7d040084 1fefe03f 0ff01bfc
// CHECK-NEXT: four 7fffd817 8000ec17 7fffd817 8000ec17
// CHECK-NEXT: two 7ff82d97 804a7367 7fe1c767
// CHECK-NEXT: called 7fffd817 804a7367
// CHECK-NEXT: product f8cc93d6 0b00ea4e 9c2d2080 142d2080
// CHECK-NEXT: other f7777787 08888877 9abcdef0 12345678
