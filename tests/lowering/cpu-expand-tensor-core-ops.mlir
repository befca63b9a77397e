// RUN: %opt %s --cpu-expand-tensor-core-ops | FileCheck %s --implicit-check-not=nvvm. \
// RUN:   --implicit-check-not=__cpu_in_flight --implicit-check-not=WgmmaWait
// RUN: %opt %s --cpu-expand-tensor-core-ops=sanitize | FileCheck %s --check-prefix SANITIZE

// The ops of a function share one register file, as large as the largest needs.
// CHECK-LABEL: func @product
// CHECK: %[[FILE:.*]] = llvm.alloca {{.*}} !llvm.array<32 x i8>
// CHECK-NOT: llvm.alloca
func.func @product(%a: f64, %b: f64, %c: f64, %row: !llvm.ptr<3>) -> !llvm.struct<(f64, f64)> {
  // CHECK: call @gpurunnerEmulateLoadMatrices({{.*}}, %[[FILE]],
  // CHECK: call @__cpu_sync_point
  // CHECK: llvm.load %[[FILE]] {{.*}} -> i32
  %word = nvvm.ldmatrix %row {num = 1 : i32, layout = #nvvm.mma_layout<row>,
      shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>}
      : (!llvm.ptr<3>) -> i32
  // CHECK-COUNT-4: llvm.store
  // CHECK: call @gpurunnerEmulateMultiply({{.*}}, %[[FILE]])
  // CHECK: call @__cpu_sync_point
  // CHECK-COUNT-2: llvm.insertvalue
  %0 = nvvm.mma.sync A[%a] B[%b] C[%c, %c]
      {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
       shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  return %0 : !llvm.struct<(f64, f64)>
}

!Sums = !llvm.struct<(f32, f32, f32, f32)>

// CHECK-LABEL: func @warpgroup
// SANITIZE-LABEL: func @warpgroup
func.func @warpgroup(%a: i64, %c: !Sums) -> !Sums {
  // CHECK: call @gpurunnerEmulateWgmma(
  // SANITIZE: %[[CHAINED:.*]] = call @__cpu_ticket_of
  // SANITIZE: call @gpurunnerEmulateWgmma({{.*}}, %[[CHAINED]])
  // SANITIZE: %[[TICKET:.*]] = call @__cpu_sync_point
  // SANITIZE: %[[RESULT:.*]] = call @__cpu_in_flight{{.*}}, %[[TICKET]])
  // SANITIZE: call @gpurunnerEmulateWgmmaWait
  // SANITIZE: return %[[RESULT]]
  %d = nvvm.wgmma.mma_async %a, %a, %c, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <one>],
      A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !Sums -> !Sums
  nvvm.wgmma.wait.group.sync.aligned 0
  return %d : !Sums
}
