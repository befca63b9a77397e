// y = W * x for weights of four bits, a warp a row, in blocks of 32x8 threads. A lane takes 32
// weights at a time, and a row holds a multiple of that.

gpu.module @kernels {
  gpu.func @int4_matvec(%w: memref<?x?xi8>, %x: memref<?xf16>, %y: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c512 = arith.constant 512 : index
    %zero = arith.constant 0.0 : f32
    %rows = memref.dim %w, %c0 : memref<?x?xi8>
    %bytes = memref.dim %w, %c1 : memref<?x?xi8>
    %row = gpu.global_id y
    %lane = gpu.thread_id x
    %first = arith.muli %lane, %c16 : index
    %inside = arith.cmpi ult, %row, %rows : index
    scf.if %inside {
      %own = scf.for %byte = %first to %bytes step %c512 iter_args(%sum = %zero) -> f32 {
        %column = arith.addi %byte, %byte : index
        %packed = vector.load %w[%row, %byte] {alignment = 16} : memref<?x?xi8>, vector<16xi8>
        %halves = vector.load %x[%column] {alignment = 16} : memref<?xf16>, vector<32xf16>
        %nibbles = vector.bitcast %packed : vector<16xi8> to vector<32xi4>
        %weights = arith.sitofp %nibbles : vector<32xi4> to vector<32xf32>
        %values = arith.extf %halves : vector<32xf16> to vector<32xf32>
        %products = arith.mulf %weights, %values : vector<32xf32>
        %next = vector.reduction <add>, %products, %sum : vector<32xf32> into f32
        scf.yield %next : f32
      }
      %total = gpu.subgroup_reduce add %own uniform : (f32) -> f32
      %leads = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads {
        memref.store %total, %y[%row] : memref<?xf32>
      }
    }
    gpu.return
  }
}
