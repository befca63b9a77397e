// RUN: %opt %s --generate-storage-code | FileCheck %s --implicit-check-not=memref.dealloc

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!S = tensor<8xf32, #S>

// The workspace is allocated in each trip of the program's loop, and so must be freed there.
// CHECK-LABEL: func @workspace
// CHECK: scf.for
// CHECK: %[[SIZE:.*]] = sparse_tensor.storage_specifier.get {{.*}} lvl_sz
// CHECK-NEXT: %[[VALUES:.*]] = memref.alloc(%[[SIZE]]) : memref<?xf32>
// CHECK: %[[FILLED:.*]] = memref.alloc(%[[SIZE]]) : memref<?xi1>
// CHECK: %[[ADDED:.*]] = memref.alloc(%[[SIZE]]) : memref<?xindex>
// CHECK: memref.dealloc %[[VALUES]]
// CHECK-NEXT: memref.dealloc %[[FILLED]]
// CHECK-NEXT: memref.dealloc %[[ADDED]]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @workspace(%n: index) {
  scf.for %i = %n to %n step %n {
    %0 = bufferization.alloc_tensor() : !S
    %values, %filled, %added, %count = sparse_tensor.expand %0
        : !S to memref<?xf32>, memref<?xi1>, memref<?xindex>
    %1 = sparse_tensor.compress %values, %filled, %added, %count into %0[]
        : memref<?xf32>, memref<?xi1>, memref<?xindex>, !S
  }
  return
}
