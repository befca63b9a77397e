// A run builds only the fast version of a kernel whose buffers are the runner's own inputs.

// RUN: %cuda %s --block 4 --input 3x4xi32=1 --dump-dir small
// RUN: grep .entry small/*.ptx | FileCheck %s --implicit-check-not=.entry
// CHECK: .entry idle_fast(

// An input that fails the guard gets the general one.
// RUN: rm calls && %cuda %s --block 4 --input 0x3000000000xi32=1
// RUN: grep 'cuLaunchKernel idle grid' calls
// RUN: %runner %s --device cpu --block 4 --input 0x3000000000xi32=1 | grep -x 3000000000

gpu.module @kernels {
  gpu.func @idle(%buffer: memref<?x?xi32>) kernel {
    %c1 = arith.constant 1 : index
    %columns = memref.dim %buffer, %c1 : memref<?x?xi32>
    %limit = arith.constant 2147483647 : index
    %is_vast = arith.cmpi ugt, %columns, %limit : index
    scf.if %is_vast {
      gpu.printf "%lld\n", %columns : index
    }
    gpu.return
  }
}
