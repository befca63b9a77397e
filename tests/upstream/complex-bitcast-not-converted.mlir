// Neither conversion of the complex dialect takes complex.bitcast. One of them should.

// RUN: mlir-opt %s --convert-complex-to-standard --convert-to-llvm | FileCheck %s

func.func @split(%bits: i64) -> complex<f32> {
  // CHECK: complex.bitcast
  %number = complex.bitcast %bits : i64 to complex<f32>
  return %number : complex<f32>
}
