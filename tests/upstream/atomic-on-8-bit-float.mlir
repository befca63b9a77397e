// An atomic sum of 8-bit floats becomes LLVM's float atomic on an i8, which is invalid IR. It
// should become a loop of compare-and-swaps.

// RUN: mlir-opt %s --memref-expand --convert-to-llvm --verify-diagnostics

func.func @add(%cell: memref<f8E4M3FN>, %x: f8E4M3FN) {
  // expected-error @+1 {{'llvm.atomicrmw'}}
  memref.atomic_rmw addf %x, %cell[] : (f8E4M3FN, memref<f8E4M3FN>) -> f8E4M3FN
  return
}
