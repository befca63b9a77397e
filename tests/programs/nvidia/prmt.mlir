// prmt in each mode, as an op and as an intrinsic.
// UNSUPPORTED: hip, vulkan

memref.global @cases : memref<4x3xi32> = dense<[
  [0xB3A21180, 0x77E655C4, 0x00007410],
  [0xB3A21180, 0x77E655C4, 0xFFFF98D5],
  [0xB3A21180, 0x77E655C4, 0x00000C2E],
  [0xB3A21180, 0x77E655C4, 0x00013577]]>

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<4x3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 4 {
      %row = vector.load %cases[%i, %tx] : memref<4x3xi32>, vector<3xi32>
      %lo, %hi, %selector = vector.to_elements %row : vector<3xi32>
      %pair0 = nvvm.prmt #nvvm.permute_mode<default> %selector, %lo, %hi : i32
      %pair1 = nvvm.prmt #nvvm.permute_mode<f4e> %selector, %lo, %hi : i32
      %pair2 = nvvm.prmt #nvvm.permute_mode<b4e> %selector, %lo, %hi : i32
      gpu.printf "pair %08x %08x %08x\n", %pair0, %pair1, %pair2 : i32, i32, i32

      %single0 = nvvm.prmt #nvvm.permute_mode<rc8> %selector, %lo : i32
      %single1 = nvvm.prmt #nvvm.permute_mode<ecl> %selector, %lo : i32
      %single2 = nvvm.prmt #nvvm.permute_mode<ecr> %selector, %lo : i32
      %single3 = nvvm.prmt #nvvm.permute_mode<rc16> %selector, %lo : i32
      gpu.printf "single %08x %08x %08x %08x\n",
          %single0, %single1, %single2, %single3 : i32, i32, i32, i32

      %called0 = llvm.call_intrinsic "llvm.nvvm.prmt"(%lo, %hi, %selector) : (i32, i32, i32) -> i32
      %called1 = llvm.call_intrinsic "llvm.nvvm.prmt.b4e"(%lo, %hi, %selector)
          : (i32, i32, i32) -> i32
      %called2 = llvm.call_intrinsic "llvm.nvvm.prmt.ecr"(%lo, %selector) : (i32, i32) -> i32
      gpu.printf "called %08x %08x %08x\n", %called0, %called1, %called2 : i32, i32, i32
    }
    gpu.terminator
  }
  return
}

// CHECK:      pair 77c41180 b3a21180 55e67780
// CHECK-NEXT: single 80808080 b3a21180 80808080 11801180
// CHECK-NEXT: called 77c41180 55e67780 80808080
// CHECK-NEXT: pair 00ff0055 c4b3a211 e6778011
// CHECK-NEXT: single 11111111 b3a21111 11111180 b3a2b3a2
// CHECK-NEXT: called 00ff0055 e6778011 11111180
// CHECK-NEXT: pair 80ffa2ff 55c4b3a2 778011a2
// CHECK-NEXT: single a2a2a2a2 b3a2a2a2 a2a21180 11801180
// CHECK-NEXT: called 80ffa2ff 778011a2 a2a21180
// CHECK-NEXT: pair b3557777 e655c4b3 8011a2b3
// CHECK-NEXT: single b3b3b3b3 b3b3b3b3 b3a21180 b3a2b3a2
// CHECK-NEXT: called b3557777 8011a2b3 b3a21180
