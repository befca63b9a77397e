// RUN: %opt %s --cpu-expand-hopper-ops | FileCheck %s --implicit-check-not=nvvm. \
// RUN:   --implicit-check-not=ProxyFence --implicit-check-not=DeclareWorkgroup
// RUN: %opt %s --cpu-expand-hopper-ops=sanitize | FileCheck %s --check-prefix SANITIZE

llvm.mlir.global internal @barrier() {addr_space = 3 : i32} : i64

// CHECK-LABEL: func @stage
// SANITIZE-LABEL: func @stage
func.func @stage(%count: i32, %predicate: i1) -> i1 {
  // SANITIZE: call @gpurunnerEmulateDeclareWorkgroup
  %barrier = llvm.mlir.addressof @barrier : !llvm.ptr<3>
  // CHECK: scf.if %arg1
  // CHECK: call @gpurunnerEmulateMBarrierInit({{.*}}, %arg0)
  // CHECK: }
  // CHECK: call @__cpu_sync_point
  nvvm.mbarrier.init %barrier, %count, predicate = %predicate : !llvm.ptr<3>, i32, i1
  // SANITIZE: call @gpurunnerEmulateProxyFence
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
  // CHECK: gpu.barrier
  nvvm.barrier
  // CHECK: call @gpurunnerEmulateNamedBarrier
  // CHECK: call @__cpu_sync_point
  nvvm.barrier id = %count number_of_threads = %count
  // CHECK: call @gpurunnerEmulateMBarrierWait
  // CHECK: %[[RESULT:.*]] = call @__cpu_sync_point
  // CHECK: arith.cmpi ne, %[[RESULT]]
  %done = nvvm.mbarrier.try_wait %barrier, %count : !llvm.ptr<3>, i32 -> i1
  return %done : i1
}
