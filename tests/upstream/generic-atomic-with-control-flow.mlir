// Lowering an scf op within a memref.generic_atomic_rmw gives that several blocks, which its
// verifier refuses. The branches should become a part of the loop of compare-and-swaps.

// RUN: mlir-opt %s --convert-scf-to-cf --convert-to-llvm --verify-diagnostics

func.func @replace_if(%cell: memref<i32>, %condition: i1, %x: i32) {
  // expected-error @+1 {{'memref.generic_atomic_rmw'}}
  memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%old: i32):
    %new = scf.if %condition -> i32 { scf.yield %x : i32 } else { scf.yield %old : i32 }
    memref.atomic_yield %new : i32
  }
  return
}
