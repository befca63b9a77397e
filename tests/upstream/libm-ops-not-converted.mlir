// These math ops have no conversion to LLVM. They should not need a separate pass to call libm.

// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s

func.func @chain(%x: f32) -> f32 {
  // CHECK: math.acosh
  %0 = math.acosh %x : f32
  // CHECK: math.asinh
  %1 = math.asinh %0 : f32
  // CHECK: math.atanh
  %2 = math.atanh %1 : f32
  // CHECK: math.cbrt
  %3 = math.cbrt %2 : f32
  // CHECK: math.erf %
  %4 = math.erf %3 : f32
  // CHECK: math.erfc
  %5 = math.erfc %4 : f32
  return %5 : f32
}
