#!/usr/bin/env python3
"""For each number on standard input, Triton compiles and runs a tiled product that it has not seen.

Prints the seconds that each took. The process stays up, as a notebook or a resident worker does.
"""

import os
import runpy
import sys
import tempfile
import time
from pathlib import Path

import torch

# The tiles, stages and warps are those of examples/hopper-matmul.mlir.
M, N, K = 128, 256, 320
SOURCE = """
import triton
import triton.language as tl

@triton.jit
def matmul(a, b, c, M, N, K):
    rows = tl.program_id(1) * 128 + tl.arange(0, 128)[:, None]
    columns = tl.program_id(0) * 128 + tl.arange(0, 128)[None, :]
    sums = tl.zeros((128, 128), tl.float32)
    for first in range(0, tl.minimum(K, {limit}), 64):
        k = first + tl.arange(0, 64)
        x = tl.load(a + rows * K + k[None, :], (rows < M) & (k[None, :] < K), 0.0)
        y = tl.load(b + k[:, None] * N + columns, (k[:, None] < K) & (columns < N), 0.0)
        sums = tl.dot(x, y, sums)
    tl.store(c + rows * N + columns, sums, (rows < M) & (columns < N))
"""


def time_edit(path: Path, number: int) -> float:
    a, b = (torch.randn(shape, device="cuda").half() for shape in ((M, K), (K, N)))
    c = torch.full((M, N), float("nan"), device="cuda")
    path.write_text(SOURCE.format(limit=K + number))
    torch.cuda.synchronize()
    start = time.perf_counter()
    kernel = runpy.run_path(str(path))["matmul"]
    kernel[(N // 128, M // 128)](a, b, c, M, N, K, num_warps=8, num_stages=3)
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    torch.testing.assert_close(c.double(), a.double() @ b.double(), atol=1e-2, rtol=0)
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRITON_CACHE_DIR"] = folder
        for line in sys.stdin:
            print(time_edit(Path(folder, f"edit_{int(line)}.py"), int(line)), flush=True)


if __name__ == "__main__":
    main()
