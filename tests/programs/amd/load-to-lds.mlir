// The lanes write side by side from the first lane's address, whatever each of them read.
// REQUIRES: cpu
// ARGS: --target gfx950 --sanitize --grid 1 --block 4 --input 16xi32=iota --input 6x16xi32=0
// ARGS: --output arg1:-

!Lds = memref<6x16xi32, #gpu.address_space<workgroup>>
!Fat = memref<16xi32, #amdgpu.address_space<fat_raw_buffer>>

gpu.module @kernels {
  gpu.func @gather(%in: memref<16xi32>, %out: memref<6x16xi32>) workgroup(%lds: !Lds) kernel {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %own = affine.apply affine_map<(t) -> (4 * t)>(%t)
    %unwritten = arith.constant dense<-1> : vector<6x4xi32>
    vector.transfer_write %unwritten, %lds[%c0, %own] : vector<6x4xi32>, !Lds
    amdgpu.lds_barrier

    // CHECK: 6x16xi32=12,13,14,15,8,9,10,11,4,5,6,7,0,1,2,3
    %reversed = affine.apply affine_map<(t) -> (12 - 4 * t)>(%t)
    amdgpu.gather_to_lds %in[%reversed], %lds[%c0, %t] : vector<4xi32>, memref<16xi32>, !Lds
    // Three words take the room of four.
    // CHECK-SAME: ,0,1,2,-1,4,5,6,-1,8,9,10,-1,12,13,14,-1
    amdgpu.gather_to_lds %in[%own], %lds[%c1, %c0] : vector<3xi32>, memref<16xi32>, !Lds
    // CHECK-SAME: ,-1,-1,12,8,4,0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1
    %fat = amdgpu.fat_raw_buffer_cast %in : memref<16xi32> to !Fat
    %spread = affine.apply affine_map<(t) -> (12 - 4 * t + (t floordiv 3) * 99)>(%t)
    amdgpu.gather_to_lds %fat[%spread], %lds[%c2, %c2] : i32, !Fat, !Lds

    %in_index = memref.extract_aligned_pointer_as_index %in : memref<16xi32> -> index
    %lds_index = memref.extract_aligned_pointer_as_index %lds : !Lds -> index
    %in_bits = arith.index_cast %in_index : index to i64
    %lds_bits = arith.index_cast %lds_index : index to i64
    %global = llvm.inttoptr %in_bits : i64 to !llvm.ptr<1>
    %local = llvm.inttoptr %lds_bits : i64 to !llvm.ptr<3>
    %bytes = arith.index_cast %own : index to i32
    %from = llvm.getelementptr %global[%bytes] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
    %row3 = llvm.getelementptr %local[48] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32
    %row4 = llvm.getelementptr %local[64] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32
    %row5 = llvm.getelementptr %local[80] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32
    // The offset applies to both ends, and a byte is extended to a word.
    // CHECK-SAME: ,-1,-1,2,3,4,5,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1
    // CHECK-SAME: ,0,1,2,3,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1
    rocdl.global.load.lds %from, %row3, 4, 8, 0
    rocdl.load.to.lds %from, %row4, 1, 0, 0 : !llvm.ptr<1>
    // CHECK-SAME: ,-1,5,6,0,0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1
    %stride = arith.constant 0 : i16
    %size = arith.constant 12 : i64
    %i0 = arith.constant 0 : i32
    %i4 = arith.constant 4 : i32
    %i16 = arith.constant 16 : i32
    %buffer = rocdl.make.buffer.rsrc %global, %stride, %size, %i0 : !llvm.ptr<1> to !llvm.ptr<8>
    rocdl.raw.ptr.buffer.load.lds %buffer, %row5, %i4, %bytes, %i16, %i4, %i0

    rocdl.s.waitcnt 0
    %all = vector.transfer_read %lds[%c0, %own], %i0 : !Lds, vector<6x4xi32>
    vector.transfer_write %all, %out[%c0, %own] : vector<6x4xi32>, memref<6x16xi32>
    gpu.return
  }
}
