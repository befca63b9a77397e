// RUN: %opt %s --free-buffers | FileCheck %s --implicit-check-not=dealloc --implicit-check-not=copy

!B = memref<4xi32>
func.func private @use(!B {bufferization.access = "read"})
func.func private @keep(!B)

// CHECK-LABEL: func @after_the_last_use
// CHECK: %[[OURS:.*]] = memref.alloc() :
// CHECK: call @use(%[[OURS]])
// CHECK-NEXT: memref.dealloc %[[OURS]]
func.func @after_the_last_use() {
  %ours = memref.alloc() : !B
  %theirs = memref.alloc() {gpurunner.given} : !B
  call @use(%ours) : (!B) -> ()
  call @use(%theirs) : (!B) -> ()
  return
}

// The caller owns both results, so they must be two buffers.
// CHECK-LABEL: func @twice
// CHECK: memref.copy %[[FIRST:.*]], %[[SECOND:.*]] :
// CHECK-NEXT: return %[[FIRST]], %[[SECOND]]
func.func @twice() -> (!B, !B) {
  %0 = memref.alloc() : !B
  return %0, %0 : !B, !B
}

// CHECK-LABEL: func @carried
// CHECK: memref.copy %arg0, %[[START:.*]] :
// CHECK: %[[END:.*]] = scf.for {{.*}} iter_args(%[[OLD:.*]] = %[[START]])
// CHECK: %[[NEW:.*]]:2 = func.call @twice
// CHECK-NEXT: memref.dealloc %[[NEW]]#1
// CHECK: memref.dealloc %[[OLD]]
// CHECK: scf.yield %[[NEW]]#0
// CHECK: memref.dealloc %[[END]]
func.func @carried(%start: !B, %n: index) {
  %end = scf.for %i = %n to %n step %n iter_args(%old = %start) -> !B {
    %new:2 = func.call @twice() : () -> (!B, !B)
    func.call @use(%old) : (!B) -> ()
    scf.yield %new#0 : !B
  }
  return
}

// CHECK-LABEL: func @out_of_sight
func.func @out_of_sight(%slot: memref<!B>) {
  %0 = memref.alloc() : !B
  memref.store %0, %slot[] : memref<!B>
  %1 = memref.alloc() : !B
  call @keep(%1) : (!B) -> ()
  return
}
