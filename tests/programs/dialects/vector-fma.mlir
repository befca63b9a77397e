// A vector.fma rounds once, and the steps of a product twice. With a = 1 + 2^-12 and
// c = -(1 + 2^-11), a * a + c is 2^-24 if it is fused, and else 0.
// ARGS: --block 1 --input 1.000244140625 --input -1.00048828125 --input 9 --output arg2:-
// CHECK: 2x2xf32=5.9604645e-08,5.9604645e-08,0,0

gpu.module @kernels {
  gpu.func @fuse(%a: f32, %c: f32, %out: memref<2x2xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %as = vector.broadcast %a : f32 to vector<2xf32>
    %cs = vector.broadcast %c : f32 to vector<2xf32>
    %fused = vector.fma %as, %as, %cs : vector<2xf32>
    vector.store %fused, %out[%c0, %c0] : memref<2x2xf32>, vector<2xf32>
    %apart = vector.outerproduct %as, %a, %cs : vector<2xf32>, f32
    vector.store %apart, %out[%c1, %c0] : memref<2x2xf32>, vector<2xf32>
    gpu.return
  }
}
