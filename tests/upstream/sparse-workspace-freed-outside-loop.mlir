// The workspace of a sparse product is allocated within the program's own loop and freed after it,
// which is invalid IR. It should be freed in the same trip.

// RUN: mlir-opt %s --linalg-generalize-named-ops --sparse-reinterpret-map --sparsification \
// RUN:   -o loops.mlir
// RUN: not mlir-opt loops.mlir --sparse-tensor-codegen 2>&1 | FileCheck %s

// CHECK: "memref.dealloc"

!Csr = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>

func.func private @use(!Csr)

func.func @repeat(%a: !Csr, %begin: index, %end: index, %step: index) {
  scf.for %i = %begin to %end step %step {
    %empty = tensor.empty() : !Csr
    %product = linalg.matmul ins(%a, %a : !Csr, !Csr) outs(%empty : !Csr) -> !Csr
    func.call @use(%product) : (!Csr) -> ()
  }
  return
}
