// Nothing lowers math.ipowi on `index`. It should become a call, as it does on integers.

// RUN: mlir-opt %s --convert-math-to-funcs --convert-to-llvm | FileCheck %s

func.func @power(%x: index, %n: index) -> index {
  // CHECK: math.ipowi
  %power = math.ipowi %x, %n : index
  return %power : index
}
