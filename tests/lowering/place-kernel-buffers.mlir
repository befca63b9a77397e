// RUN: %opt %s --place-kernel-buffers | FileCheck %s --implicit-check-not=dealloc

!Shared = memref<8xi32, #gpu.address_space<workgroup>>

// CHECK: memref.global "private" @[[SHARED:.*]] : memref<8xi32, #gpu.address_space<workgroup>>
// CHECK: gpu.launch
// CHECK-DAG: memref.get_global @[[SHARED]]
// CHECK-DAG: memref.alloca() {gpurunner.promoted} : memref<8xi32>
// CHECK: scf.for
// CHECK-NEXT: memref.copy
func.func @main(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    scf.for %i = %n to %n step %n {
      %shared = memref.alloc() : !Shared
      %own = memref.alloc() : memref<8xi32>
      memref.copy %shared, %own : !Shared to memref<8xi32>
      memref.dealloc %own : memref<8xi32>
      memref.dealloc %shared : !Shared
    }
    gpu.terminator
  }
  return
}
