// A barrier counts its threads' predicates, or takes their conjunction or disjunction. Any value
// but zero is true, and the last warp need not be whole.
// REQUIRES: cpu || tma
// ARGS: --block 80

gpu.module @kernels {
  func.func @vote(%predicate: i32) {
    %count = nvvm.barrier #nvvm.reduction<popc> %predicate -> i32
    %all = nvvm.barrier #nvvm.reduction<and> %predicate -> i32
    %any = nvvm.barrier #nvvm.reduction<or> %predicate -> i32
    %c33 = arith.constant 33 : i32
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %reports = arith.cmpi eq, %thread, %c33 : i32
    scf.if %reports {
      gpu.printf "count %d, all %d, any %d\n", %count, %all, %any : i32, i32, i32
    }
    return
  }

  gpu.func @votes() kernel {
    %c0 = arith.constant 0 : i32
    %c2 = arith.constant 2 : i32
    %c79 = arith.constant 79 : i32
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    // CHECK: count 0, all 0, any 0
    func.call @vote(%c0) : (i32) -> ()
    // CHECK-NEXT: count 80, all 1, any 1
    func.call @vote(%c2) : (i32) -> ()
    // CHECK-NEXT: count 79, all 0, any 1
    func.call @vote(%thread) : (i32) -> ()
    // CHECK-NEXT: count 1, all 0, any 1
    %only_last = arith.divui %thread, %c79 : i32
    func.call @vote(%only_last) : (i32) -> ()
    gpu.return
  }
}
