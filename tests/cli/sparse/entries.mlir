// Entries of one place are added up. One that would be lost or changed fails the run.

// RUN: matrix() { printf '%%s\n' '%%%%MatrixMarket matrix coordinate integer general' "$@" > a.mtx; }
// RUN: export TENSOR0=a.mtx
// RUN: matrix '2 2 5' '2 2 3' '1 1 5' '1 1 6' '1 2 -1' '2 2 4'
// RUN: %runner %s --expect ret0:11,-1,0,7

// RUN: matrix '2 2 1' '1 1 5' '2 2 7'
// RUN: %exits 1 %runner %s | grep 'a.mtx:4: the file goes on after its 1 entries'
// RUN: matrix '2 2 1' '1 1 300'
// RUN: %exits 1 %runner %s | grep 'a.mtx:3: the value 300 does not fit i8'

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func private @getTensorFilename(index) -> !llvm.ptr

func.func @main() -> tensor<2x2xi8> {
  %c0 = arith.constant 0 : index
  %name = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %sparse = sparse_tensor.new %name : !llvm.ptr to tensor<2x2xi8, #CSR>
  %dense = sparse_tensor.convert %sparse : tensor<2x2xi8, #CSR> to tensor<2x2xi8>
  return %dense : tensor<2x2xi8>
}
