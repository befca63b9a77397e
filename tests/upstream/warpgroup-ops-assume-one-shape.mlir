// With k = 32, B's second 16 rows of 128 bytes are 128 units of 16 bytes on, not 64. The second 64
// rows of a result with 8 columns start at row 64, not 4.

// RUN: mlir-opt %s --convert-nvgpu-to-nvvm | FileCheck %s

!Lhs = !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>
!Rhs = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
!Tall = !nvgpu.warpgroup.accumulator<fragmented = vector<128x8xf32>>

// CHECK-LABEL: func @product
// CHECK: nvvm.wgmma.mma_async
// CHECK: llvm.mlir.constant(64 :
// CHECK: nvvm.wgmma.mma_async
func.func @product(%a: !Lhs, %b: !Rhs, %c: !Sums) -> !Sums {
  %d = nvgpu.warpgroup.mma %a, %b, %c {transposeB} : !Lhs, !Rhs, !Sums -> !Sums
  return %d : !Sums
}

// CHECK-LABEL: func @store
// CHECK-NOT: llvm.mlir.constant(64 :
// CHECK: return
func.func @store(%d: !Tall, %out: memref<128x8xf32>) {
  nvgpu.warpgroup.mma.store %d, %out : !Tall to memref<128x8xf32>
  return
}
