// Bufferization refuses an scf.execute_region that yields tensors in two places. It should take
// any number.

// RUN: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries --verify-diagnostics

func.func @choose(%condition: i1, %a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{'scf.execute_region'}}
  %chosen = scf.execute_region -> tensor<2xi32> {
    cf.cond_br %condition, ^left, ^right
  ^left:
    scf.yield %a : tensor<2xi32>
  ^right:
    scf.yield %b : tensor<2xi32>
  }
  return %chosen : tensor<2xi32>
}
