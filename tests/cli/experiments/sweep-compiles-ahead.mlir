// One worker compiles a sweep's combinations, the driver's part too, and the other times them.

gpu.module @kernels {
  gpu.func @idle(%buffer: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %value = arith.constant ${V} : i32
    memref.store %value, %buffer[%c0] : memref<4xi32>
    gpu.return
  }
}

// DEFINE: %{sweep} = env FAKE_GPU_SHARES_LOG=1 %runner bench %s --device cuda --hot --input 1

// Each is assembled once. Both workers may take the first, for that is not waited for.
// RUN: %{sweep} --block 32 -D V=1,2,3,4,5,6 --cache-dir cache | grep -c '#' | grep -x 6
// RUN: grep -c cuLinkComplete calls | grep -x '[67]'
// RUN: grep -c 'cuModuleLoadData jit-output' calls | grep -x 6

// PTX that bounds its block goes into the driver's own cache instead. Parameters may be in options.
// RUN: rm calls && %{sweep} --block '${B}' -D V=1 -D B=512,768,1024 --cache-dir cache
// RUN: grep -c cuLibraryLoadData calls | grep -x 3

// --no-cache has them share a temporary folder.
// RUN: rm calls && mkdir temporary
// RUN: env TMPDIR=$PWD/temporary %{sweep} --block 512 -D V=7,8,9 --cache-dir unused --no-cache
// RUN: grep -c cuLibraryLoadData calls | grep -x 3
// RUN: rmdir temporary && not ls unused
// Without one, each step compiles for itself.
// RUN: env TMPDIR=$PWD/temporary %{sweep} --block 512 -D V=7,8,9 --no-cache | grep -c '#' | grep -x 3

// A GPU that only one process may open is left to the worker that times.
// RUN: rm calls && env FAKE_GPU_COMPUTE_MODE=3 %{sweep} --block 512 -D V=7,8,9
// RUN: not grep cuLibraryLoadData calls

// A combination that does not compile is reported by its own step.
// RUN: %exits 1 %{sweep} --block 32 -D V=1,oops,2 | FileCheck %s
// CHECK-COUNT-2: ####
// CHECK:         V=oops: line 6:
