// Out of range, a load gives 0 and a store or an atomic is dropped, word by word. That is no
// finding.
// REQUIRES: cpu
// ARGS: --target gfx1201 --sanitize --grid 1 --block 4 --input 2x3xf32=1,2,3,4,5,6
// ARGS: --input 4x2xf32=9 --input 6xf32=9 --input 6xi32=10 --input 4xi32=9 --input 4xf16=1
// ARGS: --output arg1:- --output arg2:- --output arg3:- --output arg4:- --output arg5:-

!View = memref<3xf32, strided<[1], offset: 1>>

gpu.module @kernels {
  gpu.func @buffers(%in: memref<2x3xf32>, %loaded: memref<4x2xf32>, %floats: memref<6xf32>,
                    %integers: memref<?xi32>, %old: memref<4xi32>, %halves: memref<4xf16>) kernel {
    %t = rocdl.workitem.id.x : i32
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c10 = arith.constant 10 : i32

    // The range is that of the whole memref: row 1 starts at 3, and ends before 6.
    // CHECK: 4x2xf32=5,6,6,0,0,0,0,0
    %pair = amdgpu.raw_buffer_load {indexOffset = 1 : i32} %in[%c1, %t]
        : memref<2x3xf32>, i32, i32 -> vector<2xf32>
    amdgpu.raw_buffer_store %pair -> %loaded[%t, %c0] : vector<2xf32> -> memref<4x2xf32>, i32, i32

    // A view has a range of its own, which thread 0 is before.
    // CHECK: 6xf32=9,14,16,0,9,9
    %view = memref.subview %floats[1] [3] [1] : memref<6xf32> to !View
    %before = arith.subi %t, %c1 : i32
    %x = amdgpu.raw_buffer_load %in[%c0, %t] sgprOffset %c1 : memref<2x3xf32>, i32, i32 -> f32
    %twice = arith.addf %x, %x : f32
    %eight = arith.constant 8.0 : f32
    amdgpu.raw_buffer_store %twice -> %view[%before] : f32 -> !View, i32
    amdgpu.raw_buffer_atomic_fadd %eight -> %view[%before] : f32 -> !View, i32
    gpu.barrier
    %zero = arith.constant 0.0 : f32
    amdgpu.raw_buffer_store {indexOffset = 2 : i32} %zero -> %view[%t] : f32 -> !View, i32
    amdgpu.raw_buffer_atomic_fmax {indexOffset = 3 : i32} %twice -> %view[%t] : f32 -> !View, i32

    // CHECK: 6xi32=10,0,1,2,-1,0
    // CHECK: 4xi32=10,10,0,0
    %previous = amdgpu.raw_buffer_atomic_cmpswap {indexOffset = 4 : i32} %before, %c10
        -> %integers[%t] : i32 -> memref<?xi32>, i32
    amdgpu.raw_buffer_store %previous -> %old[%t] : i32 -> memref<4xi32>, i32
    amdgpu.raw_buffer_atomic_umin %before -> %integers[%t] : i32 -> memref<?xi32>, i32
    amdgpu.raw_buffer_atomic_smax %before -> %integers[%c0] : i32 -> memref<?xi32>, i32

    // CHECK: 4xf16=3,5,3,5
    %even = arith.addi %t, %t : i32
    %addends = arith.constant dense<[2.0, 4.0]> : vector<2xf16>
    amdgpu.raw_buffer_atomic_fadd %addends -> %halves[%even] : vector<2xf16> -> memref<4xf16>, i32
    gpu.return
  }
}
