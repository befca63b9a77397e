// Checks share the stack arrays of their messages, so that many stay within a thread's memory.
// RUN: %python %inputs/repeat.py %s > many.mlir
// RUN: %runner many.mlir --device=cpu --sanitize --block=1 --input=8xi32=0 --dump-dir=stages
// RUN: cat stages/*lower-kernels*.mlir | FileCheck %s
// CHECK: llvm.alloca
// CHECK-NOT: llvm.alloca

gpu.module @kernels {
  gpu.func @many(%out: memref<?xi32>) kernel {
    %id = gpu.thread_id x
    %one = arith.constant 1 : i32
    REPEAT 10 memref.store %one, %out[%id] : memref<?xi32>
    gpu.return
  }
}
