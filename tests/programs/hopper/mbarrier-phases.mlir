// One thread takes an mbarrier through its phases. Each line has the phase's parity after each op.
// REQUIRES: cpu || tma
// ARGS: --block 1

!Shared = !llvm.ptr<3>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64

  // The phase before the current one counts as complete, even on a new barrier.
  func.func @parity() -> i1 {
    %even = arith.constant 0 : i32
    %b = llvm.mlir.addressof @barrier : !Shared
    %even_is_over = nvvm.mbarrier.test.wait %b, %even : !Shared, i32 -> i1
    return %even_is_over : i1
  }

  func.func @arrive() -> i1 {
    %b = llvm.mlir.addressof @barrier : !Shared
    %token = nvvm.mbarrier.arrive %b : !Shared -> i64
    %parity = func.call @parity() : () -> i1
    return %parity : i1
  }

  func.func @arrive_four_times() {
    %0 = func.call @arrive() : () -> i1
    %1 = func.call @arrive() : () -> i1
    %2 = func.call @arrive() : () -> i1
    %3 = func.call @arrive() : () -> i1
    gpu.printf " %d %d %d %d\n", %0, %1, %2, %3 : i1, i1, i1, i1
    return
  }

  gpu.func @phases() kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c3 = arith.constant 3 : i32
    %most = arith.constant 0xFFFFF : i32
    %b = llvm.mlir.addressof @barrier : !Shared
    nvvm.mbarrier.init %b, %c2 : !Shared, i32
    %even = nvvm.mbarrier.test.wait %b, %c0 : !Shared, i32 -> i1
    %odd = nvvm.mbarrier.try_wait %b, %c1 : !Shared, i32 -> i1
    %timed = nvvm.mbarrier.try_wait %b, %c0, %c3 : !Shared, i32, i32 -> i1
    nvvm.mbarrier.try_wait.parity %b, %c1, %most : !Shared, i32, i32
    // CHECK: new: 0 1 0
    gpu.printf "new: %d %d %d\n", %even, %odd, %timed : i1, i1, i1
    // CHECK-NEXT: two arrivals a phase: 0 1 1 0
    gpu.printf "two arrivals a phase:"
    func.call @arrive_four_times() : () -> ()

    %first = nvvm.mbarrier.arrive.nocomplete %b, %c1 : !Shared, i32 -> i64
    %early = nvvm.mbarrier.test.wait %b, %first : !Shared, i64 -> i1
    %second = nvvm.mbarrier.arrive %b {relaxed = true} : !Shared -> i64
    %late = nvvm.mbarrier.test.wait %b, %first {relaxed = true} : !Shared, i64 -> i1
    %own = nvvm.mbarrier.try_wait %b, %second : !Shared, i64 -> i1
    %third = nvvm.mbarrier.arrive %b, %c2 : !Shared -> i64
    %at_once = nvvm.mbarrier.try_wait %b, %third, %most : !Shared, i64, i32 -> i1
    // CHECK-NEXT: tokens: 0 1 1 1
    gpu.printf "tokens: %d %d %d %d\n", %early, %late, %own, %at_once : i1, i1, i1, i1

    // A drop is an arrival that also lowers the count of every later phase.
    nvvm.mbarrier.inval %b : !Shared
    nvvm.mbarrier.init %b, %c3 : !Shared, i32
    %dropped = nvvm.mbarrier.arrive_drop %b : !Shared -> i64
    // CHECK-NEXT: one of three dropped: 0 1 1 0
    gpu.printf "one of three dropped:"
    func.call @arrive_four_times() : () -> ()
    %quietly = nvvm.mbarrier.arrive_drop.nocomplete %b, %c1 : !Shared, i32 -> i64
    // CHECK-NEXT: two of three dropped: 1 0 1 0
    gpu.printf "two of three dropped:"
    func.call @arrive_four_times() : () -> ()

    %generic = llvm.addrspacecast %b : !Shared to !llvm.ptr
    %nearly = arith.subi %most, %c3 : i32
    nvvm.mbarrier.inval %generic : !llvm.ptr
    nvvm.mbarrier.init %generic, %most : !llvm.ptr, i32
    %many = nvvm.mbarrier.arrive %generic, %nearly : !llvm.ptr -> i64
    // CHECK-NEXT: the largest count, by a generic address: 0 0 1 1
    gpu.printf "the largest count, by a generic address:"
    func.call @arrive_four_times() : () -> ()

    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %yes = arith.cmpi eq, %thread, %c0 : i32
    %no = arith.cmpi ne, %thread, %c0 : i32
    nvvm.mbarrier.inval %b : !Shared
    nvvm.mbarrier.init %b, %c3, predicate = %yes : !Shared, i32, i1
    nvvm.mbarrier.init %b, %c1, predicate = %no : !Shared, i32, i1
    // CHECK-NEXT: predicates: 0 0 1 1
    gpu.printf "predicates:"
    func.call @arrive_four_times() : () -> ()
    gpu.return
  }
}
