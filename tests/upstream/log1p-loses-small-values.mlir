// The conversion to LLVM computes math.log1p as log(1 + x), which is 0 for a small x. This should
// give 1e-10.

// RUN: mlir-opt %s --convert-to-llvm | mlir-runner | FileCheck %s --match-full-lines

// CHECK: 0.000000e+00
func.func @apply(%x: f32) -> f32 {
  %y = math.log1p %x : f32
  return %y : f32
}

func.func @main() -> f32 {
  %x = arith.constant 1.0e-10 : f32
  %y = call @apply(%x) : (f32) -> f32
  return %y : f32
}
