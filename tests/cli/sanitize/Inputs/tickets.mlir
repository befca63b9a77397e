// The first lane of each subgroup takes a ticket.

gpu.module @kernels {
  gpu.func @take(%counter: memref<1xi32>, %tickets: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %lane = gpu.lane_id
    %subgroup = gpu.subgroup_id : index
    %takes = arith.cmpi eq, %lane, %c0 : index
    scf.if %takes {
      %ticket = memref.atomic_rmw addi %one, %counter[%c0] : (i32, memref<1xi32>) -> i32
      memref.store %ticket, %tickets[%subgroup] : memref<4xi32>
    }
    gpu.return
  }
}
