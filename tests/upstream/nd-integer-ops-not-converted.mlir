// The conversion to LLVM takes these ops only on vectors of one dimension. It should unroll them,
// as it does other element-wise ops.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm | FileCheck %s

!Matrix = vector<2x2xi32>

func.func @chain(%x: !Matrix) -> !Matrix {
  // CHECK: arith.addui_extended
  %0:2 = arith.addui_extended %x, %x : !Matrix, vector<2x2xi1>
  // CHECK: arith.mulsi_extended
  %1:2 = arith.mulsi_extended %0#0, %x : !Matrix
  // CHECK: arith.mului_extended
  %2:2 = arith.mului_extended %1#1, %x : !Matrix
  // CHECK: math.absi
  %3 = math.absi %2#1 : !Matrix
  // CHECK: math.ctlz
  %4 = math.ctlz %3 : !Matrix
  // CHECK: math.cttz
  %5 = math.cttz %4 : !Matrix
  return %5 : !Matrix
}
