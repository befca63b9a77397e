// Lowering a vector.mask drops the mask of the gather within it, and its pass-through value. The
// gather should keep that value, and get the conjunction of the masks.

// RUN: mlir-opt %s --lower-vector-mask | FileCheck %s

// CHECK: func @gather(%[[OUTER:[a-z0-9]+]]:
func.func @gather(%outer: vector<4xi1>, %own: vector<4xi1>, %from: memref<4xi32>, %i: index,
                  %places: vector<4xi32>, %rest: vector<4xi32>) -> vector<4xi32> {
  // CHECK: %[[ZEROS:.*]] = arith.constant dense<0>
  // CHECK: vector.gather {{.*}}, %[[OUTER]], %[[ZEROS]] :
  %lanes = vector.mask %outer {
    vector.gather %from[%i][%places], %own, %rest
        : memref<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return %lanes : vector<4xi32>
}
