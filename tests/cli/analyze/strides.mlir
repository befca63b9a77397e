// Lanes read vectors that are STRIDE vectors apart. Each result is: requests, actual, ideal.

// RUN: count() { %runner analyze %s --device cpu --block $2 --target $1 -D WIDTH=$3 -D STRIDE=$4 \
// RUN:   --json - | %python %inputs/list_counts.py > counts; }
// RUN: has() { grep -E "^line (35|38) $1$" counts; }

// RUN: count sm_80 32 1 1;  has 'workgroup: 1 1 1';   has 'global: 1 4 4'
// RUN: count sm_80 32 1 0;  has 'workgroup: 1 1 1';   has 'global: 1 1 1'
// RUN: count sm_80 64 1 2;  has 'workgroup: 2 4 2';   has 'global: 2 16 8'
// RUN: count sm_80 32 1 3;  has 'workgroup: 1 1 1';   has 'global: 1 12 4'
// RUN: count sm_80 32 1 32; has 'workgroup: 1 32 1';  has 'global: 1 32 4'
// RUN: count sm_80 32 4 1;  has 'workgroup: 1 4 4';   has 'global: 1 16 16'
// RUN: count sm_80 32 4 8;  has 'workgroup: 1 32 4';  has 'global: 1 32 16'

// AMD serves 32 lanes of 4 bytes at once, or 8 of 16 bytes, and has lines of 64 bytes.
// RUN: count gfx942 64 1 1;  has 'workgroup: 1 2 2';  has 'global: 1 4 4'
// RUN: count gfx942 64 1 32; has 'workgroup: 1 64 2'; has 'global: 1 64 4'
// RUN: count gfx942 64 4 1;  has 'workgroup: 1 8 8';  has 'global: 1 16 16'
// RUN: count gfx950 64 1 32; has 'workgroup: 1 32 1'
// RUN: count gfx1100 32 1 2; has 'workgroup: 1 2 1';  has 'global: 1 4 2'

// RUN: %runner analyze %s --block 64 --target mi300x -D WIDTH=1 -D STRIDE=2 | FileCheck %s
// CHECK: kernel read, for gfx942 (Instinct MI300X): grid 1, block 64
// CHECK: registers a thread
// CHECK: The figures for gfx942 have not been compared with hardware.

!Vector = vector<${WIDTH}xf32>
!Shared = memref<4096xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @read(%in: memref<4096xf32>, %out: memref<256xf32>) workgroup(%shared: !Shared) kernel {
    %thread = gpu.thread_id x
    %far = affine.apply affine_map<(t) -> (t * ${WIDTH} * ${STRIDE})>(%thread)
    %near = affine.apply affine_map<(t) -> (t * ${WIDTH})>(%thread)
    %value = vector.load %in[%far] : memref<4096xf32>, !Vector
    vector.store %value, %shared[%near] : !Shared, !Vector
    gpu.barrier
    %other = vector.load %shared[%far] : !Shared, !Vector
    vector.store %other, %out[%near] : memref<256xf32>, !Vector
    gpu.return
  }
}
