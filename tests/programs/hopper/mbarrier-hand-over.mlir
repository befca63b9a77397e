// nvgpu's mbarriers order memory: as a barrier of the block, by spinning on a token, and between a
// producer and a consumer in one warp, by parity.
// REQUIRES: cpu || tma
// ARGS: --block 64 --input 0 --output arg0:-
// CHECK: 4xi32=63,62,12345,1

#workgroup = #gpu.address_space<workgroup>
!Barriers = !nvgpu.mbarrier.group<memorySpace = #workgroup, num_barriers = 3>
!Token = !nvgpu.mbarrier.token
!Slots = memref<64xi32, #workgroup>

gpu.module @kernels {
  gpu.func @hand_over(%out: memref<4xi32>) workgroup(%slots: !Slots) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c5 = arith.constant 5 : index
    %c63 = arith.constant 63 : index
    %c192 = arith.constant 192 : index
    %ticks = arith.constant 1000 : index
    %true = arith.constant true
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %is_second = arith.cmpi eq, %thread, %c1 : index
    // Barrier 0 is the block's, 1 says that slot 5 is full, and 2 that it is empty.
    %b = nvgpu.mbarrier.create -> !Barriers
    nvgpu.mbarrier.init %b[%c0], %c192, predicate = %is_first : !Barriers
    nvgpu.mbarrier.init %b[%c1], %c1, predicate = %is_first : !Barriers
    nvgpu.mbarrier.init %b[%c2], %c1, predicate = %is_second : !Barriers
    gpu.barrier

    %number = arith.index_cast %thread : index to i32
    %early = nvgpu.mbarrier.arrive.nocomplete %b[%c0], %c2 : !Barriers -> !Token
    %too_soon = nvgpu.mbarrier.test.wait %b[%c0], %early : !Barriers, !Token
    memref.store %number, %slots[%thread] : !Slots
    %token = nvgpu.mbarrier.arrive %b[%c0] : !Barriers -> !Token
    scf.while : () -> () {
      %is_over = nvgpu.mbarrier.test.wait %b[%c0], %token : !Barriers, !Token
      %is_pending = arith.xori %is_over, %true : i1
      scf.condition(%is_pending)
    } do {
      scf.yield
    }
    %is_early = arith.cmpi ult, %thread, %c2 : index
    scf.if %is_early {
      %opposite = arith.subi %c63, %thread : index
      %seen = memref.load %slots[%opposite] : !Slots
      memref.store %seen, %out[%thread] : memref<4xi32>
    }

    scf.if %is_second {
      scf.for %round = %c0 to %c5 step %c1 {
        // The first wait is for the phase before the first, and passes at once.
        %next = arith.addi %round, %c1 : index
        %parity = arith.index_castui %next : index to i1
        nvgpu.mbarrier.try_wait.parity %b[%c2], %parity, %ticks : !Barriers
        %digit = arith.index_cast %next : index to i32
        memref.store %digit, %slots[%c5] : !Slots
        %filled = nvgpu.mbarrier.arrive %b[%c1] : !Barriers -> !Token
      }
    }
    scf.if %is_first {
      %zero = arith.constant 0 : i32
      %ten = arith.constant 10 : i32
      %digits = scf.for %round = %c0 to %c5 step %c1 iter_args(%so_far = %zero) -> i32 {
        %parity = arith.index_castui %round : index to i1
        nvgpu.mbarrier.try_wait.parity %b[%c1], %parity, %ticks : !Barriers
        %digit = memref.load %slots[%c5] : !Slots
        nvgpu.mbarrier.arrive.expect_tx %b[%c2], %c0 : !Barriers
        %shifted = arith.muli %so_far, %ten : i32
        %more = arith.addi %shifted, %digit : i32
        scf.yield %more : i32
      }
      memref.store %digits, %out[%c2] : memref<4xi32>
      %was_pending = arith.xori %too_soon, %true : i1
      %flag = arith.extui %was_pending : i1 to i32
      memref.store %flag, %out[%c3] : memref<4xi32>
    }
    gpu.return
  }
}
