// RUN: %opt %s --cpu-mark-matrix-accesses --cpu-mark-async-copies | FileCheck %s

// CHECK: llvm.mlir.global external constant @__cpu_site_facts

// CHECK-LABEL: func @fragment
func.func @fragment(%tile: memref<16x72xf16, 3>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
  // CHECK: %[[START:.*]] = llvm.addrspacecast
  // CHECK: call @__cpu_access(%{{.*}}, %[[START]], %c72_i64)
  // CHECK-NEXT: gpu.subgroup_mma_load_matrix
  %a = gpu.subgroup_mma_load_matrix %tile[%i, %i] {leadDimension = 72 : index}
    : memref<16x72xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return %a : !gpu.mma_matrix<16x16xf16, "AOp">
}

// A lane that copies no bytes has no source.
// CHECK-LABEL: func @copy
func.func @copy(%to: !llvm.ptr<3>, %from: !llvm.ptr<1>, %bytes: i32) {
  // CHECK: %[[FROM:.*]] = llvm.ptrtoint %arg1
  // CHECK: %[[SOURCE:.*]] = arith.select %{{.*}}, %[[FROM]], %c0_i64
  // CHECK: call @__cpu_access(%{{.*}}, %{{.*}}, %[[SOURCE]])
  // CHECK-NEXT: nvvm.cp.async.shared.global
  nvvm.cp.async.shared.global %to, %from, 16, cache = cg, %bytes : !llvm.ptr<3>, !llvm.ptr<1>, i32
  return
}
