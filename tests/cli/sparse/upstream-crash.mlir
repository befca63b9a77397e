// An op on which upstream's sparsifier crashes is named.

// RUN: %exits 2 %runner --device cpu %s | FileCheck %s
// RUN: %exits 2 %runner --device cpu --sparse kernels %s | FileCheck %s

#BSR = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)
}>
!Dense = tensor<8x8xf32>
!Bsr = tensor<8x8xf32, #BSR>

func.func @main(%a: !Dense, %b: !Dense, %c: !Dense) -> !Dense {
  %blocks = sparse_tensor.convert %a : !Dense to !Bsr
  // CHECK: crash.mlir:[[@LINE+1]]:{{.*}} error: MLIR's sparsifier fails on this op; convert an operand
  %sum = linalg.add ins(%blocks, %b : !Bsr, !Dense) outs(%c : !Dense) -> !Dense
  return %sum : !Dense
}
