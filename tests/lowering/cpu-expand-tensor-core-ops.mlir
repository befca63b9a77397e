// RUN: %opt %s --cpu-expand-tensor-core-ops | FileCheck %s --implicit-check-not=nvvm.

// CHECK-LABEL: func @product
func.func @product(%a: f64, %b: f64, %c: f64) -> !llvm.struct<(f64, f64)> {
  // CHECK: call @__matrix_scratch
  // CHECK: call @__gpurunner_sync_lanes
  // CHECK: scf.for
  // CHECK-COUNT-2: llvm.insertvalue
  %0 = nvvm.mma.sync A[%a] B[%b] C[%c, %c]
      {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
       shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  return %0 : !llvm.struct<(f64, f64)>
}
