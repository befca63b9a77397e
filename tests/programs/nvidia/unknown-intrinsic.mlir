// An intrinsic that LLVM lacks is refused at its line.
// ARGS: --block 1
// EXIT: 3

gpu.module @kernels {
  gpu.func @unknown(%x: f32) kernel {
    // CHECK: unknown-intrinsic.mlir:[[@LINE+1]]:10: error: LLVM has no intrinsic 'llvm.nvvm.cbrt.f'
    %y = llvm.call_intrinsic "llvm.nvvm.cbrt.f"(%x) : (f32) -> f32
    gpu.return
  }
}
