// One warpgroup gives up registers and another takes them, twice over. Values live through it.
// REQUIRES: cpu || wgmma
// ARGS: --input iota --input 0 --output arg1:-
// CHECK: 2xi32=8128,49024

gpu.module @kernels {
  gpu.func @trade(%in: memref<256xi32>, %sums: memref<2xi32>) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>, nvvm.minctasm = 2 : i32} {
    %c0 = arith.constant 0 : index
    %c128 = arith.constant 128 : index
    %thread = gpu.thread_id x
    %group = arith.divui %thread, %c128 : index
    %value = memref.load %in[%thread] : memref<256xi32>
    %number = affine.apply affine_map<(g) -> (g + 1)>(%group)
    %id = arith.index_cast %number : index to i32
    %size = arith.constant 128 : i32
    %gives = arith.cmpi eq, %group, %c0 : index
    scf.if %gives {
      nvvm.setmaxregister decrease 64
      %old = memref.atomic_rmw addi %value, %sums[%group] : (i32, memref<2xi32>) -> i32
      nvvm.barrier id = %id number_of_threads = %size
      nvvm.setmaxregister decrease 24
    } else {
      nvvm.setmaxregister increase 192
      %once = memref.atomic_rmw addi %value, %sums[%group] : (i32, memref<2xi32>) -> i32
      nvvm.barrier id = %id number_of_threads = %size
      nvvm.setmaxregister increase 232
      %twice = memref.atomic_rmw addi %value, %sums[%group] : (i32, memref<2xi32>) -> i32
    }
    gpu.return
  }
}
