// The loops of an op on a column-major tensor are put in the order of storage, and linalg.index
// stays as it was. The column is loop 0 afterwards, and the index should follow it.

// RUN: mlir-opt %s --sparse-reinterpret-map --mlir-print-local-scope | FileCheck %s

!Dense = tensor<2x3xi64>
!Csc = tensor<2x3xi64, #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>>
#each = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
         iterator_types = ["parallel", "parallel"]}

func.func @scale_by_column(%a: !Csc, %zeros: !Dense) -> !Dense {
  // CHECK: indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>]
  %scaled = linalg.generic #each ins(%a : !Csc) outs(%zeros : !Dense) {
  ^bb0(%x: i64, %old: i64):
    // CHECK: linalg.index 1
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i64
    %y = arith.muli %x, %column : i64
    linalg.yield %y : i64
  } -> !Dense
  return %scaled : !Dense
}
