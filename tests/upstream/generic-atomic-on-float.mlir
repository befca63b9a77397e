// memref.generic_atomic_rmw on a float becomes a compare-and-swap of floats, which LLVM lacks. It
// should swap their bits.

// RUN: mlir-opt %s --convert-to-llvm --verify-diagnostics

func.func @square(%cell: memref<f32>) {
  // expected-error @+1 {{'llvm.cmpxchg'}}
  memref.generic_atomic_rmw %cell[] : memref<f32> {
  ^bb0(%old: f32):
    %new = arith.mulf %old, %old : f32
    memref.atomic_yield %new : f32
  }
  return
}
