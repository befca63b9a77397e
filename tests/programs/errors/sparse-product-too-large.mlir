// The verifier takes a multiple of the hardware's shape, which no instruction computes.
// REQUIRES: cpu
// ARGS: --block 32 --input 0
// EXIT: 3

gpu.module @kernels {
  gpu.func @multiply(%out: memref<2x2xf32>) kernel {
    %c0 = arith.constant 0 : index
    %a = arith.constant dense<1.0> : vector<16x2xf16>
    %c = arith.constant dense<0.0> : vector<2x2xf32>
    %metadata = arith.constant dense<0x4444> : vector<2xi16>
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: this form of 'nvgpu.mma.sp.sync' is not supported
    %d = nvgpu.mma.sp.sync(%a, %a, %c) metadata(%metadata) {mmaShape = [16, 8, 128]}
      : (vector<16x2xf16>, vector<16x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    vector.store %d, %out[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
    gpu.return
  }
}
