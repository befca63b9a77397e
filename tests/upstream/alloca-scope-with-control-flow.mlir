// Lowering an scf op within a memref.alloca_scope gives that several blocks, which its verifier
// refuses. The scope should be lowered with the branches in it.

// RUN: mlir-opt %s --convert-scf-to-cf --convert-to-llvm --verify-diagnostics

func.func private @work()

func.func @scoped(%condition: i1) {
  // expected-error @+1 {{'memref.alloca_scope'}}
  memref.alloca_scope {
    scf.if %condition { func.call @work() : () -> () }
  }
  return
}
