"""The arrays that calls return, and what it takes to pass those of each library."""

from __future__ import annotations

import atexit
import sys
from collections.abc import Container
from types import SimpleNamespace
from typing import Any

from . import _native

# DLPack's numbers for devices, and for the streams that have no handle of their own.
_CPU, _CUDA, _ROCM, _CUDA_MANAGED = 1, 2, 10, 13
_NO_STREAM, _LEGACY_STREAM, _PER_THREAD_STREAM = -1, 1, 2
_VERSION = (1, 3)

# A capsule or a buffer; the element type, if that one's is wrong; whether the array is immutable;
# and the result of _find_current_stream().
Export = tuple[Any, str | None, bool, int | None, object]

atexit.register(_native.stop_releasing_arrays)


class Array:
    """A result of a call, which owns its memory.

    It is on the GPU if an argument of the call was, and else on the host. Take it over with the
    `from_dlpack` of any library, or pass it to another call. `numpy.asarray` also takes one on
    the GPU, and the types of ml_dtypes.
    """

    __slots__ = ("_handle", "_stream_owner", "_itemsize", "_place", "_address",
                 "dtype", "shape", "strides", "device", "__weakref__")

    dtype: str
    """The type of its elements, as MLIR spells it."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In elements."""
    device: str
    """Such as "cpu" or "cuda:0"."""

    def __init__(self, handle: _native.ArrayHandle, stream_owner: object) -> None:
        self._handle, self._stream_owner = handle, stream_owner
        (self.dtype, self.shape, self.strides, self._itemsize, self.device, self._place,
         self._address, _) = _native.describe(handle)

    def __repr__(self) -> str:
        return f"<Array {'x'.join([*map(str, self.shape), self.dtype])} on {self.device}>"

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._place

    def __dlpack__(self, *, stream: int | None = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> Any:
        moves = dl_device is not None and tuple(dl_device) != self._place
        if moves and (copy is False or tuple(dl_device or ()) != (_CPU, 0)):
            raise BufferError(f"this array is on {self.device}")
        copied = bool(moves or copy)
        handle = _native.copy(self._handle, moves) if copied else self._handle
        return _native.export(handle, None if stream == _NO_STREAM else get_handle(stream or 0),
                              max_version is not None and max_version[0] >= 1, copied, False)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        numpy: Any = __import__("numpy")
        host = self
        if self._place[0] != _CPU:
            if copy is False:
                raise ValueError(f"this array is on {self.device}")
            host = Array(_native.copy(self._handle, True), None)
        view = SimpleNamespace(owner=host, __array_interface__={
            "version": 3, "data": (host._address, False), "typestr": f"V{self._itemsize}",
            "shape": self.shape, "strides": tuple(self._itemsize * one for one in self.strides)})
        array = numpy.asarray(view).view(_to_numpy(self.dtype, self._itemsize))
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))


def release_memory() -> None:
    """Gives back the GPU memory that is kept for the results and buffers of later calls."""
    _native.release_memory()


def _to_numpy(element: str, itemsize: int) -> Any:
    """Takes an element type as MLIR spells it."""
    bits = 8 * itemsize
    names = {"i1": "bool", "index": "int64", f"f{bits}": f"float{bits}", f"i{bits}": f"int{bits}",
             f"si{bits}": f"int{bits}", f"ui{bits}": f"uint{bits}",
             "complex<f32>": "complex64", "complex<f64>": "complex128"}
    if element in names:
        return names[element]
    ml_dtypes = __import__("ml_dtypes")
    for name in dir(ml_dtypes):
        if _from_ml_dtypes(name) in (element, "s" + element):
            return getattr(ml_dtypes, name)
    raise TypeError(f"NumPy has no type for {element}")


def _from_ml_dtypes(name: str) -> str:
    """Spells such a name as "float8_e4m3fn" or "uint4" as MLIR does."""
    for theirs, ours in ("bfloat", "bf"), ("float", "f"), ("uint", "ui"), ("int", "si"):
        if name.startswith(theirs):
            return ours + name.removeprefix(theirs).replace("_", "").upper()
    return name


def get_handle(stream: Any) -> int:
    """The driver's handle of any library's stream. The default stream is 0.

    That also stands in for a thread's own default stream, which it synchronizes with, since a call
    may move to another thread.
    """
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise TypeError(f"a {type(stream).__name__} is not a stream")
    return 0 if handle in (_LEGACY_STREAM, _PER_THREAD_STREAM) else handle


def _find_current_stream(libraries: Container[str], ordinal: int) -> tuple[int | None, object]:
    """Its handle and what keeps that valid, if one of the libraries has such a thing."""
    if "torch" in libraries:
        stream = sys.modules["torch"].cuda.current_stream(ordinal)
    elif "cupy" in libraries:
        stream = sys.modules["cupy"].cuda.get_current_stream(ordinal)
    else:
        return None, None
    return get_handle(stream), stream


def _export_own(array: Array, stream: int | None, owner: object) -> Export:
    """It has no library, so it goes along with the one that is at work on the GPU."""
    if stream is None and array._place[0] != _CPU:
        has_torch = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
        stream, owner = _find_current_stream(
            ["torch"] if has_torch else sys.modules.keys() & {"cupy"}, array._place[1])
    capsule = _native.export(array._handle, stream, True, False, True)
    if stream == (own := _native.describe(array._handle)[-1]):
        array._stream_owner = owner or array._stream_owner
    elif stream is None:
        stream, owner = own, array._stream_owner
    return capsule, None, False, stream, owner


def export(array: Any, stream: int | None, stream_owner: object) -> Export:
    """Exports an array that has neither DLPack's C API nor a buffer, for use on `stream`."""
    if isinstance(array, Array):
        return _export_own(array, stream, stream_owner)
    libraries = {base.__module__.partition(".")[0] for base in type(array).__mro__}
    if "numpy" in libraries:
        element = _from_ml_dtypes(array.dtype.name)
        return array.view(f"u{array.itemsize}"), element, False, None, None
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"a {type(array).__name__} has neither DLPack nor the buffer protocol")
    if "torch" in libraries:
        array = array.detach()

    current, owner, keywords = None, None, {}
    kind, ordinal = array.__dlpack_device__()
    if kind in (_CUDA, _ROCM, _CUDA_MANAGED):
        current, owner = _find_current_stream(libraries, ordinal)
        handle = current if stream is None else stream
        keywords["stream"] = handle or (0 if kind == _ROCM else _LEGACY_STREAM)
    try:
        capsule = array.__dlpack__(max_version=_VERSION, **keywords)
    except TypeError:
        capsule = array.__dlpack__(**keywords)
    return capsule, None, not libraries.isdisjoint(("jax", "jaxlib")), current, owner
