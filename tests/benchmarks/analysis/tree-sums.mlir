// Three ways for a block of 256 threads to add up its elements as a tree in workgroup memory.

!Sums = memref<256xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  func.func @fetch(%x: memref<?xf32>, %sums: !Sums) {
    %thread = gpu.thread_id x
    %i = gpu.global_id x
    %value = memref.load %x[%i] : memref<?xf32>
    memref.store %value, %sums[%thread] : !Sums
    gpu.barrier
    return
  }

  func.func @step(%sums: !Sums, %takes_part: i1, %i: index, %distance: index) {
    scf.if %takes_part {
      %j = arith.addi %i, %distance : index
      %left = memref.load %sums[%i] : !Sums
      %right = memref.load %sums[%j] : !Sums
      %sum = arith.addf %left, %right : f32
      memref.store %sum, %sums[%i] : !Sums
    }
    gpu.barrier
    return
  }

  func.func @deliver(%sums: !Sums, %partials: memref<?xf32>) {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %leads = arith.cmpi eq, %thread, %c0 : index
    scf.if %leads {
      %total = memref.load %sums[%c0] : !Sums
      memref.store %total, %partials[%block] : memref<?xf32>
    }
    return
  }

  // Every second thread works, then every fourth, and so on: the warps diverge.
  gpu.func @interleaved(%x: memref<?xf32>, %partials: memref<?xf32>) workgroup(%sums: !Sums) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %thread = gpu.thread_id x
    func.call @fetch(%x, %sums) : (memref<?xf32>, !Sums) -> ()
    affine.for %level = 0 to 8 {
      %distance = arith.shli %c1, %level : index
      %period = arith.addi %distance, %distance : index
      %place = arith.remui %thread, %period : index
      %takes_part = arith.cmpi eq, %place, %c0 : index
      func.call @step(%sums, %takes_part, %thread, %distance) : (!Sums, i1, index, index) -> ()
    }
    func.call @deliver(%sums, %partials) : (!Sums, memref<?xf32>) -> ()
    gpu.return
  }

  // The first threads do the same work: the banks conflict.
  gpu.func @strided(%x: memref<?xf32>, %partials: memref<?xf32>) workgroup(%sums: !Sums) kernel {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %thread = gpu.thread_id x
    func.call @fetch(%x, %sums) : (memref<?xf32>, !Sums) -> ()
    affine.for %level = 0 to 8 {
      %distance = arith.shli %c1, %level : index
      %period = arith.addi %distance, %distance : index
      %i = arith.muli %thread, %period : index
      %takes_part = arith.cmpi ult, %i, %c256 : index
      func.call @step(%sums, %takes_part, %i, %distance) : (!Sums, i1, index, index) -> ()
    }
    func.call @deliver(%sums, %partials) : (!Sums, memref<?xf32>) -> ()
    gpu.return
  }

  // The upper half is added to the lower.
  gpu.func @sequential(%x: memref<?xf32>, %partials: memref<?xf32>) workgroup(%sums: !Sums) kernel {
    %c128 = arith.constant 128 : index
    %thread = gpu.thread_id x
    func.call @fetch(%x, %sums) : (memref<?xf32>, !Sums) -> ()
    affine.for %level = 0 to 8 {
      %distance = arith.shrui %c128, %level : index
      %takes_part = arith.cmpi ult, %thread, %distance : index
      func.call @step(%sums, %takes_part, %thread, %distance) : (!Sums, i1, index, index) -> ()
    }
    func.call @deliver(%sums, %partials) : (!Sums, memref<?xf32>) -> ()
    gpu.return
  }
}
