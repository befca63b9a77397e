// The special registers with the size of a block's workgroup memory.
// REQUIRES: cpu || sm_90

!Tile = memref<64xi32, #gpu.address_space<workgroup>>

func.func @main() {
  %c1 = arith.constant 1 : index
  %bytes = arith.constant 512 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %bytes workgroup(%tile : !Tile) {
    %dynamic = nvvm.read.ptx.sreg.dynamic.smem.size : i32
    %total = nvvm.read.ptx.sreg.total.smem.size : i32
    %slot = arith.index_cast %dynamic : i32 to index
    %last = affine.apply affine_map<(n) -> (n floordiv 8 - 1)>(%slot)
    memref.store %total, %tile[%last] : !Tile
    gpu.barrier
    %kept = affine.load %tile[63] : !Tile
    // CHECK: 512 768
    gpu.printf "%d %d\n", %dynamic, %kept : i32, i32
    gpu.terminator
  }
  return
}
