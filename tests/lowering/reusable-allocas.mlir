// RUN: %opt %s --mark-reusable-allocas --hoist-reusable-allocas | FileCheck %s

!B = memref<4xi32>
func.func private @external(!B)
func.func @reads(%b: !B, %i: index) -> i32 {
  %x = memref.load %b[%i] : !B
  return %x : i32
}
func.func @keeps(%b: !B, %table: memref<!B>) {
  memref.store %b, %table[] : memref<!B>
  return
}

// CHECK-LABEL: func @local
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: scf.for
func.func @local(%n: index, %other: !B, %c: i1) {
  scf.for %i = %n to %n step %n {
    %b = memref.alloca() : !B
    %either = arith.select %c, %b, %other : !B
    func.call @reads(%either, %i) : (!B, index) -> i32
  }
  return
}

// CHECK-LABEL: func @escaping
// CHECK-NEXT: scf.for
// CHECK-COUNT-5: memref.alloca
func.func @escaping(%n: index, %first: !B, %table: memref<!B>) {
  scf.for %i = %n to %n step %n iter_args(%last = %first) -> !B {
    %carried = memref.alloca() : !B
    %kept = memref.alloca() : !B
    func.call @keeps(%kept, %table) : (!B, memref<!B>) -> ()
    %lent = memref.alloca() : !B
    func.call @external(%lent) : (!B) -> ()
    %addressed = memref.alloca() : !B
    %address = memref.extract_aligned_pointer_as_index %addressed : !B -> index
    %shared = memref.alloca() : !B
    %task = async.execute {
      func.call @reads(%shared, %i) : (!B, index) -> i32
      async.yield
    }
    scf.yield %carried : !B
  }
  return
}
