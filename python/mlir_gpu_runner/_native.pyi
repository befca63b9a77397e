"""The extension module. A handle is a capsule, and a stream is the driver's handle of it."""

from typing import Any, NewType

from ._arrays import Array
from ._program import Function

ProgramHandle = NewType("ProgramHandle", object)
ArrayHandle = NewType("ArrayHandle", object)

VERSION: str
SUBCOMMAND: str


def open(*, name: bytes, text: bytes | None, runner: bytes, arguments: list[bytes],
         defines: list[bytes], device: bytes, target: bytes, cache_dir: bytes, no_cache: bool,
         shared_libs: list[bytes], cuda_path: bytes, rocm_path: bytes, sanitize: bool,
         sync_launches: bool, schedule_seed: int, timeout: float) -> ProgramHandle:
    """Reads the file `name` unless there is a `text`, and chooses the device."""


def get_request(program: ProgramHandle, /) -> bytes | None:
    """What the runner's SUBCOMMAND is to read, or None if the cache has its reply."""


def get_source(program: ProgramHandle, /) -> bytes:
    """The text that was read, with its parameters replaced."""


def load(program: ProgramHandle, reply: bytes | None, /) -> tuple[
        str, list[tuple[bool, str]], list[tuple[str, str, str, Function | None]]]:
    """The device; each note, after whether it is a warning; and each callable's module, name,
    refusal and function."""


def bench(function: Function, hot: bool, bytes: float, flops: float, /, *arguments: Any,
          **launch: Any) -> tuple[str, dict[int, Array], tuple[Any, ...]]:
    """The JSON of `bench`, the copies that stood in for written arguments, and the results."""


def evaluate(defines: list[bytes], /) -> list[str]:
    """The value that `-D` gives each NAME=VALUE."""


def describe(array: ArrayHandle, /) -> tuple[
        str, tuple[int, ...], tuple[int, ...], int, str, tuple[int, int], int, int]:
    """Its element type, shape, strides, element size, device, DLPack device, address and stream."""


def copy(array: ArrayHandle, to_host: bool, /) -> ArrayHandle:
    """A copy with the same strides."""


def export(array: ArrayHandle, stream: int | None, versioned: bool, copied: bool, moves: bool,
           /) -> object:
    """A capsule of DLPack's, for a consumer on `stream`, which the array then `moves` to."""


def compare(slot: str, actual: ArrayHandle, expected: object, atol: float | None,
            rtol: float | None, /) -> str | None:
    """How the two differ, if they do."""


def release_memory() -> None:
    """Gives the free blocks of each GPU's pool back to its driver."""


def stop_releasing_arrays() -> None:
    """Keeps the drivers' threads away from an interpreter that is about to end."""
