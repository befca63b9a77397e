// The conversion of memref.alloca_scope to LLVM branches with the results as they are. It should
// convert their types.

// RUN: mlir-opt %s --convert-to-llvm --verify-diagnostics

func.func @scoped(%x: index) -> index {
  %same = memref.alloca_scope -> index {
    // expected-error @+1 {{'llvm.br'}}
    memref.alloca_scope.return %x : index
  }
  return %same : index
}
