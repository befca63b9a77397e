"""Calls the host functions and kernels of GPU-dialect MLIR on the arrays of other libraries.

    program = mlir_gpu_runner.compile(text, defines={"TILE": 16})
    y = program["layer"](x, w)                            # a host function
    program["scale"](2.0, a, b, grid=(4, 2), block=256)   # a gpu.func

An array is anything with DLPack or the buffer protocol. One on a GPU is used in place, on its
library's current stream.
"""

from ._arrays import Array, release_memory
from ._errors import ArgumentError, CompileWarning, Error, UnknownNameError
from ._native import VERSION as __version__
from ._program import Function, Program, compile
from ._tuning import Measurement, Sweep, Trial, bench, sweep

__all__ = [
    "ArgumentError", "Array", "CompileWarning", "Error", "Function", "Measurement", "Program",
    "Sweep", "Trial", "UnknownNameError", "__version__", "bench", "compile", "release_memory",
    "sweep",
]

# Tracebacks show the public names.
for _type in ArgumentError, CompileWarning, Error, UnknownNameError:
    _type.__module__ = __name__
