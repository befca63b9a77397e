// RUN: %opt %s --cpu-copy-by-value-arguments | FileCheck %s

// CHECK: llvm.func @kernel(%arg0: !llvm.array<16 x i64>, %arg1: !llvm.ptr)
// CHECK: %[[COPY:.*]] = llvm.alloca {{.*}} !llvm.array<16 x i64> {alignment = 64
// CHECK: llvm.store %arg0, %[[COPY]]
// CHECK: llvm.store %[[COPY]], %arg1
llvm.func @kernel(%map: !llvm.ptr {llvm.byval = !llvm.array<16 x i64>, llvm.align = 64},
                  %out: !llvm.ptr) attributes {gpurunner.kernel} {
  llvm.store %map, %out : !llvm.ptr, !llvm.ptr
  llvm.return
}
