// nvvm.mma.sync on fp8. 0x3c is 1.5 as e4m3 and 1 as e5m2, and 0x44 is 3 and 4.
// REQUIRES: cpu || sm_89 || sm_90
// ARGS: --block 32 --input 0x3c3c3c3c --input 0x44444444 --input 0.5 --expect arg2:192.5

!Sums = !llvm.struct<(f32, f32, f32, f32)>

gpu.module @kernels {
  gpu.func @product(%a: i32, %b: i32, %sums: memref<32xf32>) kernel {
    %lane = gpu.thread_id x
    %c = memref.load %sums[%lane] : memref<32xf32>
    %all = nvvm.mma.sync A[%a, %a, %a, %a] B[%b, %b] C[%c, %c, %c, %c] {
      layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
      multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e5m2>,
      shape = #nvvm.shape<m = 16, n = 8, k = 32>
    } : (i32, i32, f32) -> !Sums
    %d = llvm.extractvalue %all[3] : !Sums
    memref.store %d, %sums[%lane] : memref<32xf32>
    gpu.return
  }
}
