// Lowering a vector.mask drops the mask of the transfer within it. The transfer should get the
// conjunction of the two.

// RUN: mlir-opt %s --lower-vector-mask | FileCheck %s

// CHECK: func @read(%[[OUTER:[a-z0-9]+]]:
func.func @read(%outer: vector<4xi1>, %own: vector<4xi1>, %from: memref<4xi32>, %i: index,
                %padding: i32) -> vector<4xi32> {
  // CHECK-NOT: vector.mask
  // CHECK: vector.transfer_read {{.*}}, %[[OUTER]] :
  %lanes = vector.mask %outer {
    vector.transfer_read %from[%i], %padding, %own : memref<4xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return %lanes : vector<4xi32>
}
