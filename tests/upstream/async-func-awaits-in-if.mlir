// Suspending an async.func within an scf.if splits that op's block, which is invalid IR. The scf.if
// should be lowered to branches first, as it is in an async.execute.

// RUN: mlir-opt %s --async-func-to-async-runtime --verify-diagnostics

async.func @await_if(%token: !async.token, %condition: i1) -> !async.token {
  // expected-error @+1 {{'scf.if'}}
  scf.if %condition {
    async.await %token : !async.token
  }
  async.return
}
