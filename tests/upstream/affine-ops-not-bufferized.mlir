// Bufferization refuses an affine.for or an affine.if that gives a tensor. It should take them, as
// it does scf.for and scf.if.

// RUN: mlir-opt %s --split-input-file
// RUN: mlir-opt %s --split-input-file --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --verify-diagnostics

func.func @fill(%start: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  // expected-error @+1 {{}}
  %full = affine.for %i = 0 to 2 iter_args(%so_far = %start) -> tensor<2xi32> {
    %next = tensor.insert %x into %so_far[%i] : tensor<2xi32>
    affine.yield %next : tensor<2xi32>
  }
  return %full : tensor<2xi32>
}

// -----

func.func @choose(%i: index, %a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{}}
  %chosen = affine.if affine_set<(i) : (i >= 0)>(%i) -> tensor<2xi32> {
    affine.yield %a : tensor<2xi32>
  } else {
    affine.yield %b : tensor<2xi32>
  }
  return %chosen : tensor<2xi32>
}
