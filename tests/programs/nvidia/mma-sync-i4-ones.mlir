// nvgpu.mma.sync m16n8k64 on constant fragments of i4.
// UNSUPPORTED: hip, vulkan
// ARGS: --block 32 --expect arg0:64

gpu.module @m {
  gpu.func @k(%y: memref<32x2x2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %a = arith.constant dense<1> : vector<4x8xi4>
    %b = arith.constant dense<1> : vector<2x8xi4>
    %c = arith.constant dense<0> : vector<2x2xi32>
    %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 64]}
        : (vector<4x8xi4>, vector<2x8xi4>, vector<2x2xi32>) -> vector<2x2xi32>
    vector.store %d, %y[%t, %c0, %c0] : memref<32x2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
