// RUN: %opt %s --split-input-file --outline-host-ops=min-ops=2 | FileCheck %s
// RUN: %opt %s --split-input-file --outline-host-ops | not grep outlined

// Equal ops call one function, which gets bare pointers and what is known of them.

// CHECK-LABEL: func.func @equal_ops(
// CHECK:      call @[[ALLOC:__gpurunner_outlined_shared_[0-9]+]]() : () -> memref<8x16xf32>
// CHECK:      call @[[ALLOC]]()
// CHECK:      call @[[ADD:__gpurunner_outlined_shared_0]](%[[X:[0-9]+]], %[[A:[0-9]+]]) : (!llvm.ptr, !llvm.ptr) -> ()
// CHECK-NEXT: call @[[ADD]](%[[X]], %[[B:[0-9]+]])
// CHECK-NEXT: call @[[IN_PLACE:__gpurunner_outlined_shared_1]](%[[A]]) :
// CHECK-NOT:  memref.collapse_shape
// CHECK:      call @[[FILL:__gpurunner_outlined_shared_2]](%[[B]]) :
// CHECK-NEXT: call @[[OTHER_FILL:__gpurunner_outlined_shared_3]](%[[B]]) :
// CHECK:      func.func private @[[ADD]](%{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr {llvm.align = 64 : i64, llvm.noalias})
// CHECK:        linalg.add
// CHECK:      func.func private @[[FILL]](
// CHECK:        arith.constant 1.0
// CHECK:      func.func private @[[OTHER_FILL]](
// CHECK:        arith.constant 2.0
!Matrix = memref<8x16xf32>
func.func @equal_ops(%x: !Matrix) {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %a = memref.alloc() {alignment = 64} : !Matrix
  %b = memref.alloc() {alignment = 64} : !Matrix
  linalg.add ins(%x, %x : !Matrix, !Matrix) outs(%a : !Matrix)
  linalg.add ins(%x, %x : !Matrix, !Matrix) outs(%b : !Matrix)
  linalg.add ins(%a, %a : !Matrix, !Matrix) outs(%a : !Matrix)
  %flat = memref.collapse_shape %b [[0, 1]] : !Matrix into memref<128xf32>
  linalg.fill ins(%one : f32) outs(%flat : memref<128xf32>)
  linalg.fill ins(%two : f32) outs(%flat : memref<128xf32>)
  return
}

// -----

// Arguments may overlap, and so may a buffer that is chosen at run time. Dynamic extents are passed.

// CHECK-LABEL: func.func @unknown_aliases(
// CHECK:     call @__gpurunner_outlined_shared_0({{.*}}) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
// CHECK-NOT: noalias
func.func @unknown_aliases(%x: memref<?xf32>, %y: memref<?xf32>, %n: index, %which: i1) {
  %fresh = memref.alloc(%n) : memref<?xf32>
  %either = arith.select %which, %x, %fresh : memref<?xf32>
  linalg.copy ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  linalg.copy ins(%either : memref<?xf32>) outs(%fresh : memref<?xf32>)
  return
}

// -----

// A nest that can fail at a line within it has a function of its own.

// CHECK-LABEL: func.func @own_sites(
// CHECK:      call @__gpurunner_outlined_0(
// CHECK-NEXT: call @__gpurunner_outlined_1(
// CHECK-NEXT: %[[SUM:.*]] = call @__gpurunner_outlined_2({{.*}}) : (!llvm.ptr) -> i32
// CHECK-NEXT: return %[[SUM]]
!Row = memref<64xi32>
func.func @own_sites(%x: !Row) -> i32 {
  %zero = arith.constant 0 : i32
  linalg.div ins(%x, %x : !Row, !Row) outs(%x : !Row)
  linalg.div ins(%x, %x : !Row, !Row) outs(%x : !Row)
  %sum = affine.for %i = 0 to 64 iter_args(%old = %zero) -> i32 {
    %term = affine.load %x[%i] : !Row
    %new = arith.addi %old, %term : i32
    affine.yield %new : i32
  }
  return %sum : i32
}

// -----

// What LLVM would know less about stays: a short nest in a loop, one with a call, and one whose
// buffers the caller may tell apart.

// CHECK-LABEL: func.func @stays(
// CHECK-NOT: outlined
!Row = memref<4096xi32>
func.func private @unknown(!Row)
func.func @stays(%x: !Row, %y: !Row, %short: memref<4xi32>, %again: i1) {
  %zero = arith.constant 0 : i32
  linalg.copy ins(%x : !Row) outs(%y : !Row)
  affine.for %i = 0 to 64 {
    func.call @unknown(%x) : (!Row) -> ()
  }
  scf.while : () -> () {
    linalg.fill ins(%zero : i32) outs(%short : memref<4xi32>)
    scf.condition(%again)
  } do {
    scf.yield
  }
  return
}
func.func @caller(%x: !Row, %y: !Row, %short: memref<4xi32>, %again: i1) {
  call @stays(%x, %y, %short, %again) : (!Row, !Row, memref<4xi32>, i1) -> ()
  return
}

// -----

// Launches that differ only in their kernels share a function, even in a loop.

// CHECK-LABEL: func.func @launches(
// CHECK:      call @__gpurunner_outlined_shared_gpu_2() : () -> memref<8xf32>
// CHECK:      scf.for
// CHECK:        %[[FIRST:.*]] = llvm.getelementptr %{{.*}}[0]
// CHECK-NEXT:   call @[[LAUNCH:__gpurunner_outlined_shared_gpu_0]](%{{.*}}, %[[FIRST]])
// CHECK:        %[[SECOND:.*]] = llvm.getelementptr %{{.*}}[5]
// CHECK-NEXT:   call @[[LAUNCH]](%{{.*}}, %[[SECOND]])
// CHECK:      call @__gpurunner_outlined_shared_gpu_1(
// CHECK:      func.func private @[[LAUNCH]](
// CHECK:        gpu.launch_func {{.*}} {gpurunner.named_by_caller}
// CHECK:      @__gpurunner_kernel_names("m::a\00m::b\00")
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @a(%buffer: memref<8xf32>) kernel { gpu.return }
    gpu.func @b(%buffer: memref<8xf32>) kernel { gpu.return }
  }
  func.func @launches(%n: index) {
    %c1 = arith.constant 1 : index
    %buffer = gpu.alloc () : memref<8xf32>
    scf.for %i = %c1 to %n step %c1 {
      gpu.launch_func @m::@a blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%buffer : memref<8xf32>)
      gpu.launch_func @m::@b blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%buffer : memref<8xf32>)
    }
    gpu.dealloc %buffer : memref<8xf32>
    return
  }
}
