"""The kernel of python_calls.py, in Triton."""

import triton
import triton.language as tl


@triton.jit
def accumulate(a, b, c):
    i = tl.arange(0, 128)
    tl.store(c + i, tl.load(a + i) * tl.load(b + i) + tl.load(c + i))
