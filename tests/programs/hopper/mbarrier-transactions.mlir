// A phase ends when no arrival is pending and the transaction count is zero. Each line has the
// phase's parity after each op.
// REQUIRES: cpu || tma
// ARGS: --block 1

!Shared = !llvm.ptr<3>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64

  func.func @show() {
    %even = arith.constant 0 : i32
    %b = llvm.mlir.addressof @barrier : !Shared
    %parity = nvvm.mbarrier.test.wait %b, %even : !Shared, i32 -> i1
    gpu.printf " %d", %parity : i1
    return
  }

  gpu.func @transactions() kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c16 = arith.constant 16 : i32
    %c32 = arith.constant 32 : i32
    %b = llvm.mlir.addressof @barrier : !Shared
    nvvm.mbarrier.init %b, %c1 : !Shared, i32

    // CHECK: bytes last: 0 0 1
    gpu.printf "bytes last:"
    nvvm.mbarrier.arrive.expect_tx %b, %c32 : !Shared, i32
    func.call @show() : () -> ()
    nvvm.mbarrier.complete_tx %b, %c16 : !Shared, i32
    func.call @show() : () -> ()
    nvvm.mbarrier.complete_tx %b, %c16 : !Shared, i32
    func.call @show() : () -> ()

    // CHECK-NEXT: arrival last: 1 0
    gpu.printf "\narrival last:"
    nvvm.mbarrier.expect_tx %b, %c16 : !Shared, i32
    nvvm.mbarrier.expect_tx %b, %c16 : !Shared, i32
    nvvm.mbarrier.complete_tx %b, %c32 : !Shared, i32
    func.call @show() : () -> ()
    nvvm.mbarrier.arrive %b : !Shared
    func.call @show() : () -> ()

    // CHECK-NEXT: bytes before they are expected: 0 1
    gpu.printf "\nbytes before they are expected:"
    nvvm.mbarrier.complete_tx %b, %c32 : !Shared, i32
    func.call @show() : () -> ()
    %token = nvvm.mbarrier.arrive.expect_tx %b, %c32 : !Shared, i32 -> i64
    func.call @show() : () -> ()

    // CHECK-NEXT: predicates, and no bytes: 1 0
    gpu.printf "\npredicates, and no bytes:"
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %yes = arith.cmpi eq, %thread, %c0 : i32
    %no = arith.cmpi ne, %thread, %c0 : i32
    nvvm.mbarrier.arrive.expect_tx %b, %c16, predicate = %no : !Shared, i32, i1
    func.call @show() : () -> ()
    nvvm.mbarrier.arrive.expect_tx %b, %c0, predicate = %yes : !Shared, i32, i1
    func.call @show() : () -> ()

    // CHECK-NEXT: one of two dropped: 0 1 0
    gpu.printf "\none of two dropped:"
    nvvm.mbarrier.inval %b : !Shared
    nvvm.mbarrier.init %b, %c2 : !Shared, i32
    %dropped = nvvm.mbarrier.arrive_drop.expect_tx %b, %c16 : !Shared, i32 -> i64
    nvvm.mbarrier.arrive %b : !Shared
    func.call @show() : () -> ()
    nvvm.mbarrier.complete_tx %b, %c16 : !Shared, i32
    func.call @show() : () -> ()
    nvvm.mbarrier.arrive %b : !Shared
    func.call @show() : () -> ()
    gpu.printf "\n"
    gpu.return
  }
}
