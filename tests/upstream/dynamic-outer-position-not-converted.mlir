// The conversion to LLVM takes a position that is not a constant only along a vector's innermost
// axis. It should take one along any.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm | FileCheck %s

func.func @move(%x: vector<2x2xi32>, %i: index) -> vector<2x2xi32> {
  // CHECK: vector.extract
  %element = vector.extract %x[%i, 0] : i32 from vector<2x2xi32>
  // CHECK: vector.insert
  %y = vector.insert %element, %x[%i, 1] : i32 into vector<2x2xi32>
  return %y : vector<2x2xi32>
}
