// vector.fma becomes LLVM's fmuladd, which a target may round twice. It should become LLVM's fma.

// RUN: mlir-opt %s --convert-vector-to-llvm | FileCheck %s

func.func @fused(%x: vector<2xf32>, %y: vector<2xf32>, %z: vector<2xf32>) -> vector<2xf32> {
  // CHECK: llvm.intr.fmuladd
  %result = vector.fma %x, %y, %z : vector<2xf32>
  return %result : vector<2xf32>
}
