// RUN: %opt %s --amdgpu-align-wide-arguments | FileCheck %s

// CHECK: func @kernel(%arg0: i64, %arg1: !llvm.ptr<4> {llvm.align = 16 : i64, llvm.byref = i128},
// CHECK-NEXT: %[[WIDE:.*]] = llvm.load %arg1 : !llvm.ptr<4> -> i96
// CHECK-NEXT: llvm.store %[[WIDE]], %arg2
llvm.func @kernel(%word: i64, %wide: i96, %p: !llvm.ptr) attributes {gpurunner.kernel} {
  llvm.store %wide, %p : i96, !llvm.ptr
  llvm.return
}

// CHECK: func @helper(%arg0: i96)
llvm.func @helper(%wide: i96) {
  llvm.return
}
