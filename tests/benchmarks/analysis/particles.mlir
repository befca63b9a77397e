// Moves particles by their velocities. Each has three coordinates of both, and LAYOUT says whether
// they are an array of structures, strided<[6, 1]>, or a structure of arrays, strided<[1, 1024]>.

!Particles = memref<1024x6xf32, ${LAYOUT}>

gpu.module @kernels {
  gpu.func @move(%particles: !Particles, %time: f32) kernel {
    %c3 = arith.constant 3 : index
    %i = gpu.global_id x
    affine.for %axis = 0 to 3 {
      %field = arith.addi %axis, %c3 : index
      %position = memref.load %particles[%i, %axis] : !Particles
      %velocity = memref.load %particles[%i, %field] : !Particles
      %moved = math.fma %velocity, %time, %position : f32
      memref.store %moved, %particles[%i, %axis] : !Particles
    }
    gpu.return
  }
}
