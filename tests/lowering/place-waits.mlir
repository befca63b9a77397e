// RUN: %opt %s --place-waits | FileCheck %s --implicit-check-not='call @gpurunnerSettle'

// Neither loop has a wait in it.
// CHECK-LABEL: func @between_loops
// CHECK: gpu.memset
// CHECK-NEXT: }
// CHECK-NEXT: call @gpurunnerSettle
// CHECK-NEXT: scf.for
func.func @between_loops(%a: memref<4xi32>, %x: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    gpu.memset %a, %x : memref<4xi32>, i32
  }
  scf.for %i = %n to %n step %n {
    memref.store %x, %a[%i] : memref<4xi32>
  }
  return
}

// The store follows the fill of the trip before.
// CHECK-LABEL: func @around_a_loop
// CHECK: scf.for
// CHECK-NEXT: call @gpurunnerSettle
// CHECK-NEXT: memref.store
func.func @around_a_loop(%a: memref<4xi32>, %x: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    memref.store %x, %a[%i] : memref<4xi32>
    gpu.memset %a, %x : memref<4xi32>, i32
  }
  return
}

// CHECK-LABEL: func @on_the_stack
// CHECK: call @gpurunnerSettle
// CHECK-NEXT: return
func.func @on_the_stack(%x: i32) {
  %a = memref.alloca() : memref<4xi32>
  gpu.memset %a, %x : memref<4xi32>, i32
  return
}

// CHECK-LABEL: func @with_a_token
func.func @with_a_token(%a: memref<i32>, %x: i32) {
  %0 = gpu.memset async %a, %x : memref<i32>, i32
  memref.store %x, %a[] : memref<i32>
  return
}

// An assertion waits only if it fails, and a tensor map reads no elements.
// CHECK-LABEL: func @without_looking
!Map = !nvgpu.tensormap.descriptor<tensor = memref<4xi32, 3>, swizzle = none, l2promo = none,
                                   oob = zero, interleave = none>
func.func @without_looking(%a: memref<4xi32>, %any: memref<*xi32>, %x: i32, %n: index, %holds: i1) {
  gpu.memset %a, %x : memref<4xi32>, i32
  cf.assert %holds, "it does not"
  %map = nvgpu.tma.create.descriptor %any box[%n] : memref<*xi32> -> !Map
  return
}
