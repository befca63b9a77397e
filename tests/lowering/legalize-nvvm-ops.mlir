// RUN: %opt %s --legalize-nvvm-ops | FileCheck %s

// CHECK-LABEL: @init
// CHECK: scf.if
// CHECK-NEXT: nvvm.mbarrier.init %arg0, %arg1 :
llvm.func @init(%barrier: !llvm.ptr<3>, %count: i32) {
  %never = llvm.mlir.constant(false) : i1
  nvvm.mbarrier.init %barrier, %count, predicate = %never : !llvm.ptr<3>, i32, i1
  llvm.return
}

// CHECK-LABEL: @load
// CHECK: %[[WORD:.*]] = llvm.call_intrinsic "llvm.nvvm.wmma.m32n8k16.load.b.row.stride.s8"
// CHECK: llvm.insertvalue %[[WORD]]
llvm.func @load(%from: !llvm.ptr<3>, %stride: i32) -> !llvm.struct<(i32)> {
  %b = nvvm.wmma.load %from, %stride {frag = #nvvm.mma_frag<b>, eltype = #nvvm.mma_type<s8>,
    layout = #nvvm.mma_layout<row>, m = 32 : i32, n = 8 : i32, k = 16 : i32}
    : (!llvm.ptr<3>) -> !llvm.struct<(i32)>
  %word = llvm.extractvalue %b[0] : !llvm.struct<(i32)>
  llvm.store %word, %from : i32, !llvm.ptr<3>
  llvm.return %b : !llvm.struct<(i32)>
}
