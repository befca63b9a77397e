// A masked `maximumf` reduction gives the lanes that are off the negative number nearest to zero,
// and not minus infinity. This should give -3.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm \
// RUN:   | mlir-runner | FileCheck %s --match-full-lines

// CHECK: -1.401298e-45
func.func @main() -> f32 {
  %lanes = arith.constant dense<[-3.0, 5.0]> : vector<2xf32>
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %largest = vector.mask %mask {
    vector.reduction <maximumf>, %lanes : vector<2xf32> into f32
  } : vector<2xi1> -> f32
  return %largest : f32
}
