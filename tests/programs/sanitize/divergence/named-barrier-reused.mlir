// One warp arrives twice at a barrier for two, and so may complete it alone.
// REQUIRES: cpu
// ARGS: --sanitize --block 64
// EXIT: 1

gpu.module @kernels {
  gpu.func @hand_over() kernel {
    %id = arith.constant 1 : i32
    %count = arith.constant 64 : i32
    %c0 = arith.constant 0 : index
    %warp = gpu.subgroup_id : index
    %produces = arith.cmpi eq, %warp, %c0 : index
    scf.if %produces {
      nvvm.barrier.arrive id = %id number_of_threads = %count
      // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: wrong arrival count: {{.*}} its last use is complete
      nvvm.barrier.arrive id = %id number_of_threads = %count
    } else {
      // CHECK: :[[@LINE+1]]:{{[0-9]+}}: note: a warp arrives here
      nvvm.barrier id = %id number_of_threads = %count
      nvvm.barrier id = %id number_of_threads = %count
    }
    gpu.return
  }
}
