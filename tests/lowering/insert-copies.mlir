// RUN: %opt %s --insert-copies | FileCheck %s --implicit-check-not=alloc_tensor

!T = tensor<8xi32>
!S = tensor<2xi32>

// CHECK-LABEL: func @dead
func.func @dead(%t: !T, %i: index, %x: i32) -> (!T, i32) {
  %old = tensor.extract %t[%i] : !T
  %a = tensor.insert %x into %t[%i] : !T
  %b = tensor.insert %old into %a[%i] : !T
  return %b, %old : !T, i32
}

// CHECK-LABEL: func @live
// CHECK: %[[COPY:.*]] = bufferization.alloc_tensor() copy(%arg0)
// CHECK-NEXT: into %[[COPY]]
func.func @live(%t: !T, %i: index, %x: i32) -> (!T, !T) {
  %a = tensor.insert %x into %t[%i] : !T
  return %a, %t : !T, !T
}

// What is overwritten needs room, and no contents.
// CHECK-LABEL: func @overwritten
// CHECK: bufferization.alloc_tensor() :
func.func @overwritten(%t: !T, %x: i32) -> (!T, !T) {
  %a = linalg.fill ins(%x : i32) outs(%t : !T) -> !T
  return %a, %t : !T, !T
}

// CHECK-LABEL: func @exclusive_branches
func.func @exclusive_branches(%t: !T, %i: index, %x: i32, %c: i1) -> !T {
  %r = scf.if %c -> !T {
    %a = tensor.insert %x into %t[%i] : !T
    scf.yield %a : !T
  } else {
    scf.yield %t : !T
  }
  return %r : !T
}

// CHECK-LABEL: func @tiles
func.func @tiles(%t: !T, %n: index) -> !T {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> !T {
    %tile = tensor.extract_slice %a[%i] [2] [1] : !T to !S
    %inner = scf.for %j = %n to %n step %n iter_args(%b = %tile) -> !S {
      %sum = linalg.add ins(%b, %b : !S, !S) outs(%b : !S) -> !S
      scf.yield %sum : !S
    }
    %next = tensor.insert_slice %inner into %a[%i] [2] [1] : !S into !T
    scf.yield %next : !T
  }
  return %r : !T
}

// CHECK-LABEL: func @parallel_tiles
func.func @parallel_tiles(%t: !T, %x: i32) -> !T {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%a = %t) -> !T {
    %tile = tensor.extract_slice %a[%i] [2] [1] : !T to !S
    %full = linalg.fill ins(%x : i32) outs(%tile : !S) -> !S
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %full into %a[%i] [2] [1] : !S into !T
    }
  }
  return %r : !T
}

// A slice that moves within its tensor is copied, and the tensor is not.
// CHECK-LABEL: func @shifted
// CHECK: bufferization.alloc_tensor() copy({{.*}}) : tensor<2xi32>
func.func @shifted(%t: !T) -> !T {
  %s = tensor.extract_slice %t[0] [2] [1] : !T to !S
  %r = tensor.insert_slice %s into %t[1] [2] [1] : !S into !T
  return %r : !T
}

// CHECK-LABEL: func @swapped
func.func @swapped(%t: !T, %u: !T, %n: index) -> !T {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %t, %b = %u) -> (!T, !T) {
    %sum = linalg.add ins(%a, %a : !T, !T) outs(%b : !T) -> !T
    scf.yield %sum, %a : !T, !T
  }
  return %r#0 : !T
}

// CHECK-LABEL: func @next_trip
// CHECK: scf.for
// CHECK-NEXT: bufferization.alloc_tensor() copy(%arg0)
func.func @next_trip(%t: !T, %n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    %a = tensor.insert %x into %t[%i] : !T
    %y = tensor.extract %a[%n] : !T
    vector.print %y : i32
  }
  return
}

// CHECK-LABEL: func @blocks
// CHECK: bufferization.alloc_tensor() copy(%arg0)
// CHECK-NEXT: cf.br
func.func @blocks(%t: !T, %i: index, %x: i32, %c: i1) -> !T {
  cf.br ^head(%t : !T)
^head(%a: !T):
  %b = tensor.insert %x into %a[%i] : !T
  cf.cond_br %c, ^again, ^end
^again:
  cf.br ^head(%b : !T)
^end:
  return %b : !T
}

// A callee that writes is passed a copy only of what is live.
// CHECK-LABEL: func @calls
// CHECK: %[[COPY:.*]] = bufferization.alloc_tensor() copy(%arg0)
// CHECK-NEXT: call @dead(%[[COPY]],
// CHECK-NEXT: call @dead(%arg0,
func.func @calls(%t: !T, %i: index, %x: i32) -> (!T, !T) {
  %a:2 = call @dead(%t, %i, %x) : (!T, index, i32) -> (!T, i32)
  %b:2 = call @dead(%t, %i, %x) : (!T, index, i32) -> (!T, i32)
  return %a#0, %b#0 : !T, !T
}

// CHECK-LABEL: func @exposed
// CHECK: to_buffer %arg0
// CHECK-NEXT: bufferization.alloc_tensor() copy(%arg0)
func.func @exposed(%t: !T, %i: index, %x: i32) -> (!T, memref<8xi32>) {
  %m = bufferization.to_buffer %t read_only : !T to memref<8xi32>
  %a = tensor.insert %x into %t[%i] : !T
  return %a, %m : !T, memref<8xi32>
}
