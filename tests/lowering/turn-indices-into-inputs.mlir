// RUN: %opt %s --turn-indices-into-inputs \
// RUN:   | FileCheck %s --check-prefix=HIDDEN --implicit-check-not=linalg.index
// RUN: %opt %s --turn-indices-into-inputs --sparse-reinterpret-map --restore-indices \
// RUN:   | FileCheck %s --implicit-check-not=num_indices

#CSC = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
#same = affine_map<(i, j) -> (i, j)>

// HIDDEN: linalg.generic {{.*}} ins(%{{.*}}, %arg0 : tensor<?xindex>,
// HIDDEN-SAME: gpurunner.num_indices = 1

// The loops trade places to follow the columns, so the row is then the index of the second.
// CHECK: linalg.generic {{.*}} ins(%{{[0-9]+}} : tensor<8x4xindex,
// CHECK: %[[ROW:.*]] = linalg.index 1
// CHECK: arith.muli %in, %[[ROW]]
func.func @by_row(%a: tensor<4x8xindex, #CSC>, %out: tensor<4x8xindex>) -> tensor<4x8xindex> {
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x8xindex, #CSC>) outs(%out : tensor<4x8xindex>) {
  ^bb0(%x: index, %old: index):
    %row = linalg.index 0 : index
    %y = arith.muli %x, %row : index
    linalg.yield %y : index
  } -> tensor<4x8xindex>
  return %0 : tensor<4x8xindex>
}
