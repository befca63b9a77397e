// RUN: %opt %s --cpu-expand-amd-ops='target=gfx942 sanitize' | FileCheck %s

// CHECK-LABEL: func @product
// CHECK-NOT: arith.mulf
// CHECK: call @gpurunnerEmulateMultiply
// CHECK-NOT: call @gpurunnerEmulateMultiply
func.func @product(%a: vector<4xf16>, %c: vector<16xf32>) -> vector<16xf32> {
  %d = amdgpu.mfma 32x32x8 %a * %a + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<16xf32>
  return %d : vector<16xf32>
}

// CHECK-LABEL: func @copy
func.func @copy(%from: !llvm.ptr<1>, %to: !llvm.ptr<3>) {
  // CHECK: llvm.store
  // CHECK: call @gpurunnerSanitizeStartCopy
  // CHECK-NEXT: call @gpurunnerSanitizeCommitCopies
  rocdl.global.load.lds %from, %to, 4, 0, 0
  // CHECK: %[[LEFT:.*]] = arith.constant 17 : i32
  // CHECK: call @gpurunnerSanitizeAwaitCopies(%[[LEFT]])
  // CHECK: call @__gpurunner_sync_lanes
  amdgpu.memory_counter_wait load(17)
  return
}
