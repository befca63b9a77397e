// RUN: %opt %s --cpu-expand-amd-buffers=target=gfx942 --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not='ptr<7>'

// CHECK-LABEL: llvm.func @load(%{{.*}}: i160)
// CHECK: llvm.intr.masked.load {{.*}} -> vector<2xi32>
llvm.func @load(%fat: !llvm.ptr<7>) -> vector<4xf16> {
  %next = llvm.getelementptr %fat[4] : (!llvm.ptr<7>) -> !llvm.ptr<7>, f16
  %0 = llvm.load %next : !llvm.ptr<7> -> vector<4xf16>
  llvm.return %0 : vector<4xf16>
}

// -----

llvm.func @fill(%fat: !llvm.ptr<7>, %byte: i8, %count: i32) {
  // expected-error @+1 {{'llvm.intr.memset' on a buffer's pointer is not supported on the CPU device}}
  "llvm.intr.memset"(%fat, %byte, %count) <{isVolatile = false}> : (!llvm.ptr<7>, i8, i32) -> ()
  llvm.return
}
