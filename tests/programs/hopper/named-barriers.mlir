// Two pairs of warps each pass digits through a slot, with barriers of their own: the producer
// arrives at one when the slot is full, and the consumer at another when it is empty.
// REQUIRES: cpu || tma
// ARGS: --block 128 --input 0 --output arg0:-
// CHECK: 2xi32=2345,1234

!Slots = memref<2x32xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @pairs(%out: memref<2xi32>) workgroup(%slots: !Slots) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant 0 : i32
    %ten = arith.constant 10 : i32
    %pair_size = arith.constant 64 : i32
    %thread = gpu.thread_id x
    %lane = gpu.lane_id
    %pair = affine.apply affine_map<(t) -> (t floordiv 32 mod 2)>(%thread)
    %full_id = affine.apply affine_map<(p) -> (p + 1)>(%pair)
    %empty_id = affine.apply affine_map<(p) -> (15 - p)>(%pair)
    %full = arith.index_cast %full_id : index to i32
    %empty = arith.index_cast %empty_id : index to i32
    %is_producer = arith.cmpi uge, %thread, %c64 : index
    %digits = scf.for %round = %c0 to %c4 step %c1 iter_args(%so_far = %zero) -> i32 {
      %digit = scf.if %is_producer -> i32 {
        nvvm.barrier id = %empty number_of_threads = %pair_size
        %number = affine.apply affine_map<(r, p) -> (r + p + 1)>(%round, %pair)
        %digit = arith.index_cast %number : index to i32
        memref.store %digit, %slots[%pair, %lane] : !Slots
        nvvm.barrier.arrive id = %full number_of_threads = %pair_size
        scf.yield %zero : i32
      } else {
        nvvm.barrier.arrive id = %empty number_of_threads = %pair_size
        nvvm.barrier id = %full number_of_threads = %pair_size
        %other = affine.apply affine_map<(l) -> (31 - l)>(%lane)
        %digit = memref.load %slots[%pair, %other] : !Slots
        scf.yield %digit : i32
      }
      %shifted = arith.muli %so_far, %ten : i32
      %more = arith.addi %shifted, %digit : i32
      scf.yield %more : i32
    }

    // With no count, a barrier of any name takes the whole block.
    %last = arith.constant 7 : i32
    nvvm.barrier id = %last
    %is_consumer = arith.cmpi ult, %thread, %c64 : index
    scf.if %is_consumer {
      memref.store %digits, %slots[%pair, %lane] : !Slots
    }
    nvvm.barrier0
    %reports = arith.cmpi ult, %thread, %c2 : index
    scf.if %reports {
      %other = arith.subi %c1, %thread : index
      %result = memref.load %slots[%other, %c4] : !Slots
      memref.store %result, %out[%thread] : memref<2xi32>
    }
    gpu.return
  }
}
