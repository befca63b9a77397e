// math.isinf has no conversion to LLVM. It should have one, as math.isnan does.

// RUN: mlir-opt %s --convert-to-llvm | FileCheck %s

func.func @classify(%x: f32) -> i1 {
  // CHECK: math.isinf
  %holds = math.isinf %x : f32
  return %holds : i1
}
