// RUN: %opt %s --sanitizer-mark-private-buffers \
// RUN:   | FileCheck %s --implicit-check-not='call @__gpurunner_private'

// CHECK: func private @__gpurunner_private_2(!llvm.ptr {llvm.nocapture}, i64, i64, i64)

func.func @buffers(%n: index, %count: i32) {
  // CHECK: memref.alloca(%
  // CHECK: call @__gpurunner_private_2
  %own = memref.alloca(%n) : memref<?x4xf32>
  // CHECK: llvm.alloca
  // CHECK: call @__gpurunner_private_2
  %rows = llvm.alloca %count x !llvm.array<4 x f32> : (i32) -> !llvm.ptr
  %shared = memref.alloca() : memref<4xf32, 3>
  %promoted = memref.alloca() {gpurunner.promoted} : memref<4xf32>
  return
}
