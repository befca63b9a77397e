// The 128 threads of a block exchange vectors of WIDTH x TYPE, or BYTES, through workgroup memory.
// Thread t writes slot t, and the first LANES of each warp then read the slot that SLOT gives for t.

!Array = memref<512x${WIDTH}x${TYPE}>
!Slots = memref<128x${WIDTH}x${TYPE}, #gpu.address_space<workgroup>>
!Vector = vector<${WIDTH}x${TYPE}>

gpu.module @kernels {
  gpu.func @exchange(%in: !Array, %out: !Array) workgroup(%slots: !Slots) kernel {
    %c0 = arith.constant 0 : index
    %lanes = arith.constant ${LANES} : index
    %thread = gpu.thread_id x
    %lane = gpu.lane_id
    %i = gpu.global_id x
    %own = vector.load %in[%i, %c0] {alignment = ${BYTES}} : !Array, !Vector
    vector.store %own, %slots[%thread, %c0] {alignment = ${BYTES}} : !Slots, !Vector
    gpu.barrier
    %reads = arith.cmpi ult, %lane, %lanes : index
    scf.if %reads {
      %slot = affine.apply affine_map<(t) -> ((${SLOT}) mod 128)>(%thread)
      %other = vector.load %slots[%slot, %c0] {alignment = ${BYTES}} : !Slots, !Vector
      vector.store %other, %out[%i, %c0] {alignment = ${BYTES}} : !Array, !Vector
    }
    gpu.return
  }
}
