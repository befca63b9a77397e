// A block's size is translated as an i64, so this stores eight bytes. It should store four.

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: store i64
llvm.func @size(%to: !llvm.ptr) {
  %size = rocdl.workgroup.dim.x : i32
  llvm.store %size, %to : i32, !llvm.ptr
  llvm.return
}
