// Each lane copies 16 bytes in with nvvm's own ops, and takes the reciprocals of its neighbour's.
// REQUIRES: cpu || async-copy
// ARGS: --block 2 --input 1,2,4,8,0.5,0.25,-1,-2 --input 0 --output arg1:-
// CHECK: 8xf32=2,4,-1,-0.5,1,0.5,0.25,0.125

gpu.module @kernels {
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16} : !llvm.array<8 x f32>

  gpu.func @swap(%in: memref<8xf32>, %out: memref<8xf32>) kernel {
    %c1 = arith.constant 1 : i32
    %both = arith.constant 3 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %other = arith.xori %lane, %c1 : i32
    %start = memref.extract_aligned_pointer_as_index %in : memref<8xf32> -> index
    %address = arith.index_cast %start : index to i64
    %source = llvm.inttoptr %address : i64 to !llvm.ptr<1>
    %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %from = llvm.getelementptr %source[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, vector<4xf32>
    %to = llvm.getelementptr %tile[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, vector<4xf32>
    nvvm.cp.async.shared.global %to, %from, 16, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
    nvvm.cp.async.commit.group
    nvvm.cp.async.wait.group 0
    nvvm.bar.warp.sync %both : i32

    %theirs = llvm.getelementptr %tile[%other] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, vector<4xf32>
    %values = llvm.load %theirs : !llvm.ptr<3> -> vector<4xf32>
    %reciprocals = nvgpu.rcp %values {rounding = approx, ftz} : vector<4xf32>
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t) -> (t * 4)>(%thread)
    vector.store %reciprocals, %out[%at] : memref<8xf32>, vector<4xf32>
    gpu.return
  }
}
