// RUN: %opt %s --sparse-generalize --densify-the-rest --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!S = tensor<8xf32, #S>

// CHECK-LABEL: func @left_over
// CHECK: %[[DENSE:.*]] = sparse_tensor.convert %arg0 {{.*}} to tensor<8xf32>
// CHECK: %[[RESULT:.*]] = linalg.generic {{.*}} ins(%[[DENSE]] :
// CHECK: %[[SPARSE:.*]] = sparse_tensor.convert %[[RESULT]] : tensor<8xf32> to
// CHECK: return %[[SPARSE]]
func.func @left_over(%a: !S, %out: !S) -> !S {
  %0 = linalg.abs ins(%a : !S) outs(%out : !S) -> !S
  return %0 : !S
}

// -----

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!S = tensor<8xf32, #S>
#same = affine_map<(i) -> (i)>

// A dense copy cannot tell entries from zeros.
func.func @tells_entries(%a: !S, %out: !S) -> !S {
  // expected-error @+1 {{MLIR's sparsifier cannot make loops of this op}}
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%a : !S) outs(%out : !S) {
  ^bb0(%x: f32, %old: f32):
    %1 = sparse_tensor.unary %x : f32 to f32 present = {} absent = {}
    linalg.yield %1 : f32
  } -> !S
  return %0 : !S
}
