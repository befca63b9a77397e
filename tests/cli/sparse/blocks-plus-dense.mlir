// The sum of a matrix of blocks and a dense one, which upstream's sparsifier lacks.

// DEFINE: %{run} = %runner --device cpu %s --input 1,0,0,2 --input 10,20,30,40 --input 5 --expect ret0:11,20,30,42
// RUN: %{run} 2>&1 | count 0
// RUN: %exits 0 %{run} --sparse kernels | FileCheck %s

#BSR = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)
}>
!Dense = tensor<2x2xf32>
!Bsr = tensor<2x2xf32, #BSR>

func.func @main(%a: !Dense, %b: !Dense, %c: !Dense) -> !Dense {
  %blocks = sparse_tensor.convert %a : !Dense to !Bsr
  // CHECK: dense.mlir:[[@LINE+1]]:{{.*}} warning: this op runs on the host, because {{.*}} dense copies
  %sum = linalg.add ins(%blocks, %b : !Bsr, !Dense) outs(%c : !Dense) -> !Dense
  return %sum : !Dense
}
