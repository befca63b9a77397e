// RUN: %opt %s --sparse-generalize --rewrite-before-sparsifying \
// RUN:   | FileCheck %s --implicit-check-not=dealloc_tensor

#S = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!S = tensor<8xf32, #S>
!D = tensor<8xf32>
#same = affine_map<(i) -> (i)>

// CHECK-LABEL: func @folded
// CHECK: %[[RESULT:.*]] = linalg.generic
// CHECK-NOT: sparse_tensor.convert
// CHECK: return %[[RESULT]]
func.func @folded(%a: !S) -> !S {
  %out = bufferization.alloc_tensor() : !D
  %0 = linalg.abs ins(%a : !S) outs(%out : !D) -> !D
  %1 = sparse_tensor.convert %0 : !D to !S
  return %1 : !S
}

// Not every op on dense tensors can fill a sparse one.
// CHECK-LABEL: func @kept
// CHECK: %[[DENSE:.*]] = linalg.generic
// CHECK: sparse_tensor.convert %[[DENSE]]
func.func @kept(%a: !D) -> !S {
  %out = bufferization.alloc_tensor() : !D
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%a : !D) outs(%out : !D) {
  ^bb0(%x: f32, %old: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> !D
  %1 = sparse_tensor.convert %0 : !D to !S
  return %1 : !S
}
