"""A compiled program, and how its functions and kernels are looked up."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from . import _compiler, _native
from ._errors import ArgumentError, UnknownNameError

Size = int | Sequence[int]


class Function(Protocol):
    """A host function or a kernel. It keeps its program alive, and its docstring has its types."""

    def __call__(self, *arguments: Any, grid: Size | None = None, block: Size | None = None,
                 cluster: Size | None = None, dynamic_workgroup_memory: int | None = None,
                 stream: Any = None) -> Any:
        """Returns None, the one result, or a tuple. Only a kernel takes the sizes."""


class Program(Mapping[str, Function]):
    """The public host functions and the kernels of a module, by name.

    A kernel is also "module::kernel", which tells two of one name apart. They all share the
    module's globals. Calls from several threads take turns.
    """

    device: str
    """Where its kernels run, such as "cpu" or "cuda:0"."""

    def __init__(self, name: str, text: bytes | None, options: Mapping[str, Any]) -> None:
        self._name, self._options = name, options
        self._handle, self.device, callables = _compiler.load(name, text, options)
        # By their full names. A kernel has None until it is compiled by itself.
        self._functions: dict[str, Function | None] = {}
        self._refusals: dict[str, str] = {}
        self._kernels: dict[str, list[str]] = {}
        for module, short, refusal, function in callables:
            full = f"{module}::{short}" if module else short
            if module:
                self._kernels.setdefault(short, []).append(full)
            if refusal:
                self._refusals[full] = refusal
            else:
                self._functions[full] = function

    def _refuse(self, text: str) -> UnknownNameError:
        return UnknownNameError(f"{self._name}: error: {text}", 2)

    def _resolve(self, name: str) -> str:
        name = str(name).removeprefix("@").replace("::@", "::")
        found = [name] if name in self._functions else self._kernels.get(name, [name])
        if len(found) > 1:
            raise self._refuse(f"there are {len(found)} kernels of that name; choose one of "
                               + ", ".join(found))
        if found[0] in self._refusals:
            raise self._refuse(f"@{name} cannot be called: {self._refusals[found[0]]}")
        if found[0] not in self._functions:
            raise self._refuse(f"there is no public function or kernel '{name}'; there is "
                               + (", ".join(self) or "none at all"))
        return found[0]

    def __getitem__(self, name: str) -> Function:
        name = self._resolve(name)
        function = self._functions[name]
        if function is None:
            alone = Program(self._name, _native.get_source(self._handle),
                            {**self._options, "device": self.device, "kernel": name})
            function = self._functions[name] = alone[name]
        return function

    def __contains__(self, name: object) -> bool:
        try:
            return bool(self._resolve(str(name)))
        except UnknownNameError:
            return False

    def __iter__(self) -> Iterator[str]:
        for name in self._functions:
            short = name.rpartition("::")[2]
            is_unique = self._kernels.get(short) == [name] and short not in self._functions
            yield short if is_unique else name

    def __len__(self) -> int:
        return len(self._functions)

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        return f"<Program {self._name} on {self.device}: {', '.join(self)}>"


def read_source(source: Any) -> tuple[str, bytes | None]:
    """Its name in messages, and its contents unless it is a file."""
    if isinstance(source, os.PathLike):
        path = os.fsdecode(source)
        return "./-" if path == "-" else path, None
    if isinstance(source, (bytes, bytearray, memoryview)):
        return "<bytes>", bytes(source)
    if isinstance(source, str):
        if source.endswith((".mlir", ".mlirbc")) and "\n" not in source:
            raise ArgumentError(
                f"error: a str is MLIR text; for the file, pass Path({source!r})", 2)
        return "<string>", source.encode(errors="surrogateescape")
    # Other releases of MLIR write bytecode that this one cannot read, and text that it mostly can.
    operation = getattr(source, "operation", source)
    if hasattr(operation, "get_asm"):
        return "<module>", operation.get_asm(enable_debug_info=True).encode()
    raise ArgumentError(f"error: a {type(source).__name__} is neither MLIR text, bytecode, a path "
                        "nor a module of MLIR's bindings", 2)


def compile(source: str | bytes | os.PathLike[str] | Any, *, device: str | None = None,
            defines: Mapping[str, object] | None = None, sanitize: bool = False,
            **options: Any) -> Program:
    """Compiles a program, or finds it in the command line's cache, and loads it.

    source: MLIR text as a str, bytecode, a path, or a module of MLIR's own bindings.
    device: "auto", "cuda[:N]", "hip[:N]", "vulkan[:N]" or "cpu". By default it is
        $MLIR_GPU_RUNNER_DEVICE, or else "auto".
    defines: The value of each `${NAME}` in the source.
    sanitize: Whether calls check for races and bad accesses. All checks need the CPU.
    options: The other options of `mlir-gpu-runner run` for compilation and execution, with `_`
        for `-`: `fast_math=True`, `target="sm_80"`, `timeout=10`. `-O` is `opt_level`, and `-e` is
        `entry`. An option that may be repeated takes a list.

    Raises Error if the program is rejected, or cannot run here.
    """
    name, text = read_source(source)
    options.update(device=device, defines=dict(defines or {}), sanitize=sanitize)
    return Program(name, text, options)
