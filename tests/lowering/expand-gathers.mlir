// RUN: %opt %s --expand-gathers | FileCheck %s

!Lanes = vector<2xindex>
!Mask = vector<2xi1>
!Values = vector<2xf32>

// CHECK-LABEL: func @contiguous
// CHECK-NEXT: vector.gather %arg0
func.func @contiguous(%m: memref<4x3xf32>, %i: index, %at: !Lanes, %on: !Mask, %x: !Values) -> !Values {
  %r = vector.gather %m[%i, %i] [%at], %on, %x : memref<4x3xf32>, !Lanes, !Mask, !Values into !Values
  return %r : !Values
}

// CHECK-LABEL: func @slice
// CHECK: arith.remui
// CHECK: %[[ROW:.*]] = memref.reinterpret_cast {{.*}} to memref<?xf32, strided<[1], offset: ?>>
// CHECK: vector.scatter %[[ROW]]
!Slice = memref<4x2xf32, strided<[3, 1]>>
func.func @slice(%m: !Slice, %i: index, %at: !Lanes, %on: !Mask, %x: !Values) {
  vector.scatter %m[%i, %i] [%at], %on, %x : !Slice, !Lanes, !Mask, !Values
  return
}
