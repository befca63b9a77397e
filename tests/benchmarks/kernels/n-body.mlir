// The softened potential at each body, a thread a body. A row holds x, y, z and the mass.

gpu.module @kernels {
  gpu.func @n_body(%bodies: memref<?x4xf32>, %potentials: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %zero = arith.constant 0.0 : f32
    %softening = arith.constant 0.25 : f32
    %n = memref.dim %bodies, %c0 : memref<?x4xf32>
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %total = scf.for %j = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
        %squares = scf.for %axis = %c0 to %c3 step %c1 iter_args(%so_far = %softening) -> f32 {
          %own = memref.load %bodies[%i, %axis] : memref<?x4xf32>
          %other = memref.load %bodies[%j, %axis] : memref<?x4xf32>
          %difference = arith.subf %other, %own : f32
          %square = arith.mulf %difference, %difference : f32
          %next = arith.addf %so_far, %square : f32
          scf.yield %next : f32
        }
        %mass = memref.load %bodies[%j, %c3] : memref<?x4xf32>
        %inverse = math.rsqrt %squares : f32
        %share = arith.mulf %mass, %inverse : f32
        %next = arith.addf %sum, %share : f32
        scf.yield %next : f32
      }
      memref.store %total, %potentials[%i] : memref<?xf32>
    }
    gpu.return
  }
}
