"""The programs that several of the tests call."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import mlir_gpu_runner as mgr

ROOT = Path(__file__).resolve().parents[2]
SAXPY = ROOT / "examples/bare-kernel.mlir"
TEST_DEVICE = os.environ.get("GPURUNNER_TEST_DEVICE", "cpu")

# (x @ w) ** 2, by way of a temporary, an assertion and a constant.
LAYER = """#all = affine_map<(i, j) -> (i, j)>
func.func @layer(%x: tensor<?x8xf32>, %w: tensor<8x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %signs = arith.constant dense<[1.0, -1.0, -1.0, 1.0]> : tensor<4xf32>
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x8xf32>
  %some = arith.cmpi sge, %rows, %c0 : index
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x8xf32>, tensor<8x4xf32>)
                           outs(%zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  cf.assert %some, "a size is negative"
  %other = tensor.empty(%rows) : tensor<?x4xf32>
  %y = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (j)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%product, %signs : tensor<?x4xf32>, tensor<4xf32>) outs(%other : tensor<?x4xf32>) {
  ^element(%value: f32, %sign: f32, %old: f32):
    %signed = arith.mulf %value, %sign : f32
    %square = arith.mulf %signed, %signed : f32
    linalg.yield %square : f32
  } -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}"""

# The grid is the rows, and the block the columns.
COPY = """
!View = memref<?x?x${T}, strided<[?, ?], offset: ?>>
gpu.module @kernels {
  gpu.func @copy(%from: !View, %to: !View) kernel {
    %i = gpu.block_id x
    %j = gpu.thread_id x
    %element = memref.load %from[%i, %j] : !View
    memref.store %element, %to[%i, %j] : !View
    gpu.return
  }
}"""

WIDEN = """
func.func @widen(%from: memref<4x${T}>, %to: memref<4xf32>) -> memref<4x${T}> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %same = gpu.alloc () : memref<4x${T}>
  gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%i, %j, %k) in (%bx = %c4, %by = %c1, %bz = %c1) {
    %narrow = memref.load %from[%i] : memref<4x${T}>
    %wide = arith.extf %narrow : ${T} to f32
    memref.store %wide, %to[%i] : memref<4xf32>
    memref.store %narrow, %same[%i] : memref<4x${T}>
    gpu.terminator
  }
  return %same : memref<4x${T}>
}"""

REPORTS = """
gpu.module @kernels {
  gpu.func @report(%x: memref<?xi32>) kernel {
    %i = gpu.thread_id x
    %zero = arith.constant 0 : i32
    %element = memref.load %x[%i] : memref<?xi32>
    gpu.printf "got %d\\n", %element : i32
    %is_fine = arith.cmpi sge, %element, %zero : i32
    cf.assert %is_fine, "negative"
    gpu.return
  }
}"""


def copy(element="f32", **options):
    kernel = mgr.compile(COPY, defines={"T": element}, **options)["copy"]
    return lambda source, target: kernel(source, target, grid=target.shape[0],
                                         block=target.shape[1])


def run_python(script, **variables):
    """Runs a script in a process of its own, which must succeed, and returns what it prints."""
    path = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    ended = subprocess.run([sys.executable, "-B", "-c", textwrap.dedent(script)], text=True,
                           capture_output=True, timeout=200,
                           env={**os.environ, "PYTHONPATH": path, **variables})
    assert ended.returncode == 0, ended.stderr
    return ended.stdout
