"""Scales an array with a kernel, on the best device here. It needs no library but the package."""

from array import array

import mlir_gpu_runner as mgr

program = mgr.compile("""
gpu.module @kernels {
  gpu.func @scale(%factor: f32, %x: memref<?xf32>) kernel {
    %i = gpu.global_id x
    %old = memref.load %x[%i] : memref<?xf32>
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %x[%i] : memref<?xf32>
    gpu.return
  }
}""")

x = array("f", range(8))  # Or an array of PyTorch, CuPy or NumPy.
program["scale"](2.0, x, grid=2, block=4)
print(x.tolist())
assert x.tolist() == [0, 2, 4, 6, 8, 10, 12, 14]
