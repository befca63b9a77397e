// Bufferization may write to a tensor argument, and a script is applied only once.

// DEFINE: %{bisect} = %runner bisect %s --device cpu -e twice --input 4xi32=iota
// RUN: %{bisect} --pass-pipeline 'transform-interpreter,canonicalize, \
// RUN:   one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}, \
// RUN:   convert-linalg-to-loops' | FileCheck %s
// CHECK: 5 stages: {{.*}} 0 skipped
// CHECK: No pass changes the output.

func.func @twice(%x: tensor<4xi32>) -> tensor<4xi32> {
  %sum = linalg.add ins(%x, %x : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
  return %sum : tensor<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %one = transform.split_handle %add : (!transform.any_op) -> !transform.any_op
    %generic = transform.structured.generalize %one : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
