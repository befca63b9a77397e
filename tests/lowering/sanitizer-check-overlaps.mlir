// RUN: %opt %s --sanitizer-check-overlaps \
// RUN:   | FileCheck %s --implicit-check-not='call @gpurunnerSanitizeUse'

func.func @copies(%a: memref<4xf32>, %b: memref<*xf32>, %p: !llvm.ptr<3>, %q: !llvm.ptr, %n: i32) {
  // CHECK:      call @gpurunnerSanitizeUse
  // CHECK-NEXT: memref.copy
  memref.copy %a, %b : memref<4xf32> to memref<*xf32>
  // CHECK:      call @gpurunnerSanitizeUse
  // CHECK-NEXT: llvm.intr.memcpy.inline
  "llvm.intr.memcpy.inline"(%p, %q) <{len = 4 : i32, isVolatile = false}>
      : (!llvm.ptr<3>, !llvm.ptr) -> ()
  "llvm.intr.memmove"(%p, %q, %n) <{isVolatile = false}> : (!llvm.ptr<3>, !llvm.ptr, i32) -> ()
  return
}

// A task has descriptors of its own, for several may run at once.
// CHECK-LABEL: func @task
// CHECK-NOT: llvm.alloca
// CHECK:     async.execute
// CHECK:     llvm.alloca
// CHECK:     call @gpurunnerSanitizeUse
func.func @task(%a: memref<4xf32>, %b: memref<4xf32>) {
  %done = async.execute {
    gpu.memcpy %a, %b : memref<4xf32>, memref<4xf32>
    async.yield
  }
  return
}
