// A masked `minimumf` reduction gives the lanes that are off the largest finite number, and not
// infinity. This should give infinity.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm \
// RUN:   | mlir-runner | FileCheck %s --match-full-lines

// CHECK: 3.402823e+38
func.func @main() -> f32 {
  %lanes = arith.constant dense<[0x7F800000, 5.0]> : vector<2xf32>
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %least = vector.mask %mask {
    vector.reduction <minimumf>, %lanes : vector<2xf32> into f32
  } : vector<2xi1> -> f32
  return %least : f32
}
