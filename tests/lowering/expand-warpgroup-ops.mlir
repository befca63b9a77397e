// RUN: %opt %s --expand-warpgroup-ops --canonicalize | FileCheck %s --implicit-check-not=nvgpu.warpgroup.mma

!Lhs = !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>
!Rhs = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!Sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>

// A step along k is 32 bytes within a row, or 16 rows of 128 bytes: 2 or 128 units of 16.
// CHECK-LABEL: func @product
// CHECK-DAG: %[[WITHIN:.*]] = arith.constant 2 : i64
// CHECK-DAG: %[[ACROSS:.*]] = arith.constant 128 : i64
func.func @product(%a: !Lhs, %b: !Rhs, %c: !Sums, %out: memref<64x8xf32>) {
  // CHECK: nvvm.wgmma.fence.aligned
  // CHECK: nvvm.wgmma.mma_async %[[A:.*]], %[[B:.*]], %{{.*}}, <m = 64, n = 8, k = 16>
  // CHECK: %[[NEXT_A:.*]] = arith.addi %[[A]], %[[WITHIN]]
  // CHECK: %[[NEXT_B:.*]] = arith.addi %[[B]], %[[ACROSS]]
  // CHECK: nvvm.wgmma.mma_async %[[NEXT_A]], %[[NEXT_B]]
  // CHECK: nvvm.wgmma.wait.group.sync.aligned 1
  %d = nvgpu.warpgroup.mma %a, %b, %c {transposeB} : !Lhs, !Rhs, !Sums -> !Sums
  // CHECK-COUNT-4: memref.store
  nvgpu.warpgroup.mma.store %d, %out : !Sums to memref<64x8xf32>
  return
}
