// The counting of references refuses a branch that passes on a token. It should hand the reference
// to the block's argument.

// RUN: mlir-opt %s
// RUN: mlir-opt %s --async-runtime-ref-counting --verify-diagnostics

func.func @pass_on() {
  %token = async.runtime.create : !async.token
  // expected-error @+1 {{}}
  cf.br ^next(%token : !async.token)
^next(%same: !async.token):
  async.runtime.await %same : !async.token
  return
}
