// A kernel that fails within a graph is named as any other is.

// RUN: FAKE_GPU_HEALTHY=10000 %exits 1 %cuda %s | FileCheck %s --implicit-check-not=error:
// RUN: grep ^cuGraphLaunch calls
// RUN: for stuck in 0 1; do \
// RUN:   FAKE_GPU_HEALTHY=10000 FAKE_GPU_STUCK=$stuck %exits 1 %cuda %s -e asserts --timeout 60 \
// RUN:     | FileCheck %s --check-prefix=ASSERTS --implicit-check-not=error: && \
// RUN:   grep ^cuGraphLaunch calls || exit; \
// RUN: done

gpu.module @kernels {
  gpu.func @fault() kernel {
    %null = llvm.mlir.zero : !llvm.ptr
    llvm.store volatile %null, %null : !llvm.ptr, !llvm.ptr
    gpu.return
  }
  gpu.func @fail_assertion() kernel {
    %c3 = arith.constant 3 : index
    %i = gpu.thread_id x
    %holds = arith.cmpi ne, %i, %c3 : index
    // ASSERTS: launch.mlir:[[@LINE+1]]:5: error: assertion "not three" failed in thread [3,0,0]
    cf.assert %holds, "not three"
    gpu.return
  }
}

// Only the failure ends these loops.
func.func @main() {
  %c1 = arith.constant 1 : index
  cf.br ^again
^again:
  // CHECK: launch.mlir:[[@LINE+1]]:3: error: the kernel accessed memory out of bounds
  gpu.launch_func @kernels::@fault blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  cf.br ^again
}

func.func @asserts() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  cf.br ^again
^again:
  gpu.launch_func @kernels::@fail_assertion blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
  cf.br ^again
}
