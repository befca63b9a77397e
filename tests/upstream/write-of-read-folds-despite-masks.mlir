// The write of what was read from a tensor folds into that tensor, whatever the masks of the two.
// Lanes that are off should hold the read's padding, or the old elements of the write's target.

// RUN: mlir-opt %s --canonicalize | FileCheck %s

!T = tensor<2xi32>
!V = vector<2xi32>

// CHECK: func @masked_read(%[[FROM:[a-z0-9]+]]:
// CHECK-NEXT: return %[[FROM]]
func.func @masked_read(%from: !T, %to: !T, %mask: vector<2xi1>, %padding: i32) -> !T {
  %c0 = arith.constant 0 : index
  %lanes = vector.transfer_read %from[%c0], %padding, %mask {in_bounds = [true]} : !T, !V
  %written = vector.transfer_write %lanes, %to[%c0] {in_bounds = [true]} : !V, !T
  return %written : !T
}

// CHECK: func @masked_write(%[[FROM:[a-z0-9]+]]:
// CHECK-NEXT: return %[[FROM]]
func.func @masked_write(%from: !T, %to: !T, %mask: vector<2xi1>, %padding: i32) -> !T {
  %c0 = arith.constant 0 : index
  %lanes = vector.transfer_read %from[%c0], %padding {in_bounds = [true]} : !T, !V
  %written = vector.transfer_write %lanes, %to[%c0], %mask {in_bounds = [true]} : !V, !T
  return %written : !T
}
