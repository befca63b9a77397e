// A bulk copy brings the end of an argument into a tile, and another moves that within the tile.

!Shared = !llvm.ptr<3>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16} : !llvm.array<64 x i8>

  gpu.func @copy(%in: memref<64xi8>) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %bytes = arith.constant 32 : i32
    %start = memref.extract_aligned_pointer_as_index %in : memref<64xi8> -> index
    %address = arith.index_cast %start : index to i64
    %array = llvm.inttoptr %address : i64 to !llvm.ptr<1>
    %from = llvm.getelementptr %array[${FROM}] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
    %barrier = llvm.mlir.addressof @barrier : !Shared
    %tile = llvm.mlir.addressof @tile : !Shared
    nvvm.mbarrier.init %barrier, %c1 : !Shared, i32
    nvvm.mbarrier.arrive.expect_tx %barrier, %bytes : !Shared, i32
    nvvm.cp.async.bulk.shared.cluster.global %tile, %from, %barrier, %bytes : !Shared, !llvm.ptr<1>
    nvvm.mbarrier.try_wait.parity %barrier, %c0, %bytes : !Shared, i32, i32

    %place = llvm.getelementptr %tile[${TO}] : (!Shared) -> !Shared, i8
    %to = nvvm.mapa %place, %c0 : !Shared -> !llvm.ptr<7>
    nvvm.mbarrier.arrive.expect_tx %barrier, %bytes : !Shared, i32
    nvvm.cp.async.bulk.shared.cluster.shared.cta %to, %tile, %barrier, %bytes : !llvm.ptr<7>, !Shared
    nvvm.mbarrier.try_wait.parity %barrier, %c1, %bytes : !Shared, i32, i32
    gpu.return
  }
}
