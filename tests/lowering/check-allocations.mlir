// RUN: %opt %s --check-allocations | FileCheck %s

// CHECK-LABEL: func @dynamic
// CHECK: arith.mului_extended
// CHECK: call @gpurunnerSanitizeReport
// CHECK: %[[BUFFER:.*]] = memref.alloc(
// CHECK: memref.extract_aligned_pointer_as_index %[[BUFFER]]
// CHECK: call @gpurunnerSanitizeReport
func.func @dynamic(%size: index) {
  %0 = memref.alloc(%size) : memref<?xf32>
  return
}

// A small static size cannot wrap, and the stack gives no null.
// CHECK-LABEL: func @static
// CHECK-NOT: call
// CHECK: memref.alloca()
// CHECK-NOT: call
// CHECK: memref.alloc()
// CHECK: call @gpurunnerSanitizeReport
func.func @static() {
  %0 = memref.alloca() : memref<4xf32>
  %1 = memref.alloc() : memref<4xf32>
  return
}
