// RUN: %opt %s --avoid-library-names=entry=exit | FileCheck %s

// CHECK: memref.global @free$ :
memref.global @free : memref<i32>

// CHECK: func.func private @sinf(
func.func private @sinf(f32) -> f32

// CHECK: func.func private @expf$(
func.func private @expf$()

// CHECK: func.func @expf$$(
func.func @expf(%x: f32) -> f32 {
  return %x : f32
}

// CHECK: func.func @exit(
func.func @exit(%x: f32) {
  // CHECK-NEXT: call @expf$$(
  // CHECK-NEXT: call @sinf(
  // CHECK-NEXT: memref.get_global @free$ :
  %0 = call @expf(%x) : (f32) -> f32
  %1 = call @sinf(%x) : (f32) -> f32
  %2 = memref.get_global @free : memref<i32>
  return
}

gpu.module @kernels {
  // CHECK: gpu.func @memset() kernel
  gpu.func @memset() kernel {
    gpu.return
  }
}
