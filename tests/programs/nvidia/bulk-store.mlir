// st.bulk clears the first half of a tile.
// REQUIRES: cpu || tcgen05
// ARGS: --block 1 --input 0 --output arg0:-
// CHECK: 4xi32=0,0,7,7

gpu.module @kernels {
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16} : vector<4xi32>

  gpu.func @clear(%out: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %bytes = arith.constant 8 : i64
    %sevens = arith.constant dense<7> : vector<4xi32>
    %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
    llvm.store %sevens, %tile : vector<4xi32>, !llvm.ptr<3>
    nvvm.st.bulk %tile, size = %bytes : !llvm.ptr<3>
    %values = llvm.load %tile : !llvm.ptr<3> -> vector<4xi32>
    vector.store %values, %out[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
