// The conversion of arith.addui_extended to LLVM leaves the type `index` in its result. It should
// convert that type, as it does for the extended multiplications.

// RUN: mlir-opt %s --convert-to-llvm --verify-diagnostics

func.func @carry(%x: index) -> i1 {
  // expected-error @+1 {{'index'}}
  %sum, %carry = arith.addui_extended %x, %x : index, i1
  return %carry : i1
}
