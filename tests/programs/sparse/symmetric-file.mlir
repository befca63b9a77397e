// A symmetric file stores one triangle, and stands for the whole matrix.
//
// ENV: TENSOR0=%S/Inputs/symmetric.mtx
// CHECK: 2x2xf32=4,7,7,0
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func private @getTensorFilename(index) -> !llvm.ptr
func.func @main() -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %name = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %s = sparse_tensor.new %name : !llvm.ptr to tensor<?x?xf32, #CSR>
  %d = sparse_tensor.convert %s : tensor<?x?xf32, #CSR> to tensor<?x?xf32>
  return %d : tensor<?x?xf32>
}
