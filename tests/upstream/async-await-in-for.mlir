// A task cannot be suspended within an scf.for. It should be, as it is within an scf.while.

// RUN: mlir-opt %s --async-to-async-runtime --verify-diagnostics

func.func @repeat(%token: !async.token, %begin: index, %end: index, %step: index) {
  %task = async.execute {
    // expected-error @+1 {{'scf.for'}}
    scf.for %i = %begin to %end step %step {
      async.await %token : !async.token
    }
    async.yield
  }
  return
}
