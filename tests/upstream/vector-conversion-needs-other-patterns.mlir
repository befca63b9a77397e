// The conversion of the vector dialect leaves these ops, for which the dialect has patterns that
// only other passes apply. It should apply them itself.

// RUN: mlir-opt %s --convert-vector-to-llvm | FileCheck %s

func.func @leftovers(%x: vector<2x3xi32>, %row: vector<3xi32>, %from: memref<?xi32>, %i: index,
                     %mask: vector<3xi1>, %padding: i32)
    -> (vector<3xi32>, vector<2x3xi32>, vector<3xi32>) {
  // CHECK: vector.multi_reduction
  %sums = vector.multi_reduction <add>, %x, %row [0] : vector<2x3xi32> to vector<3xi32>
  // CHECK: vector.scan
  %running, %last = vector.scan <add>, %x, %row {inclusive = true, reduction_dim = 0}
      : vector<2x3xi32>, vector<3xi32>
  // CHECK: vector.mask
  %read = vector.mask %mask {
    vector.transfer_read %from[%i], %padding {in_bounds = [true]} : memref<?xi32>, vector<3xi32>
  } : vector<3xi1> -> vector<3xi32>
  return %sums, %running, %read : vector<3xi32>, vector<2x3xi32>, vector<3xi32>
}
