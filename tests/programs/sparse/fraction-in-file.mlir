// A fraction does not fit an integer.
//
// ENV: TENSOR0=%S/Inputs/reals.tns
// EXPECT-ERROR-LINE: 11
// CHECK: reals.tns:3: the value 0.75 does not fit i32
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func private @getTensorFilename(index) -> !llvm.ptr
func.func @main() -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %name = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %s = sparse_tensor.new %name : !llvm.ptr to tensor<?x?xi32, #CSR>
  %d = sparse_tensor.convert %s : tensor<?x?xi32, #CSR> to tensor<?x?xi32>
  return %d : tensor<?x?xi32>
}
