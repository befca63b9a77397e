// Angles are in turns, the logarithm is binary, and a median with a NaN is the least number.
// REQUIRES: cpu
// ARGS: --grid 1 --block 1 --input 0.125 --input 9 --input nan --input 10xf32=0
// ARGS: --expect arg3:10xf32=0.7071068,1,512,-3,3,8,3,3,3,0.125

gpu.module @kernels {
  gpu.func @math(%eighth: f32, %nine: f32, %nan: f32, %out: memref<10xf32>) kernel {
    %sin = rocdl.sin %eighth f32 -> f32
    %cos = rocdl.cos %nine f32 -> f32
    %power = rocdl.exp2 %nine f32 -> f32
    %log = rocdl.log %eighth f32 -> f32
    %three = rocdl.sqrt %nine f32 -> f32
    %eight = rocdl.rcp %eighth f32 -> f32
    %first = rocdl.fmed3 %three, %nine, %eighth : f32
    %second = rocdl.fmed3 %eighth, %three, %nine : f32
    %third = rocdl.fmed3 %nine, %eighth, %three : f32
    %least = rocdl.fmed3 %nan, %nine, %eighth : f32
    %all = vector.from_elements %sin, %cos, %power, %log, %three, %eight, %first, %second, %third,
        %least : vector<10xf32>
    %c0 = arith.constant 0 : index
    vector.store %all, %out[%c0] : memref<10xf32>, vector<10xf32>
    gpu.return
  }
}
