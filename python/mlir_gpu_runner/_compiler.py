"""Turns keywords into the command line's options, and has the runner's executable compile."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import ArgumentError, CompileWarning, Error

if TYPE_CHECKING:
    from ._program import Function

# The options that have only one letter.
_SHORT = {"entry": "-e", "opt_level": "-O", "defines": "-D"}
# Those that concern only this process, with their defaults.
_RUN_OPTIONS = {"shared_libs": (), "sync_launches": False, "schedule_seed": 0, "timeout": 0}
_VARIABLES = "device", "cache_dir", "cache_size"

_shown_notes: set[str] = set()


@functools.cache
def _find_runner() -> str:
    """It is in the `bin` of the build folder or the environment that holds this package."""
    folder = os.path.dirname(os.path.realpath(__file__))
    while folder != (folder := os.path.dirname(folder)):
        if os.access(runner := os.path.join(folder, "bin", "mlir-gpu-runner"), os.X_OK):
            return runner
    raise Error(f"error: there is no bin/mlir-gpu-runner above {__file__}; install the wheel again",
                3)


def _to_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    # MLIR wants a point in a float, which 1e-05 lacks.
    mantissa, e, exponent = str(value).partition("e")
    return mantissa + (".0" if e and mantissa.lstrip("-").isdigit() else "") + e + exponent


def _to_texts(name: str, value: Any) -> list[str]:
    """The value of each time that the option is given."""
    if isinstance(value, Mapping):
        return [f"{key}={_to_text(one)}" for key, one in value.items()]
    texts = [_to_text(one) for one in (value if isinstance(value, (list, tuple)) else [value])]
    return [",".join(texts)] if name in ("grid", "block", "cluster") else texts


def evaluate(defines: Mapping[str, Any]) -> dict[str, Any]:
    """Replaces each text that uses parameters or arithmetic, with a number if it is one."""
    def convert(text: str) -> object:
        for kind in int, float:
            with contextlib.suppress(ValueError):
                return kind(text)
        return text

    texts = _native.evaluate([os.fsencode(one) for one in _to_texts("defines", defines)])
    return {name: convert(text) if isinstance(value, str) and text != value else value
            for (name, value), text in zip(defines.items(), texts)}


def _spell(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = _SHORT.get(name, "--" + name.replace("_", "-") if len(name) > 1 else "-" + name)
        if name in _RUN_OPTIONS or value is False:
            continue
        if value is True:
            yield flag
        else:
            for text in _to_texts(name, value):
                yield from [f"{flag}={text}"] if flag.startswith("--") else [flag, text]


def _run_compiler(arguments: list[str], request: bytes) -> bytes:
    import subprocess  # A cache hit can do without.

    try:
        done = subprocess.run([_find_runner(), _native.SUBCOMMAND, *arguments], input=request,
                              capture_output=True)
    except (OSError, ValueError) as error:
        raise Error(f"error: cannot start the compiler with these options: {error}", 2) from None
    messages = done.stderr.decode(errors="replace")
    if done.returncode in (1, 2, 3):
        raise Error(messages.replace(_native.SUBCOMMAND, "run").rstrip(), done.returncode)
    if done.returncode:
        raise Error(f"{messages}error: the compiler ended with status {done.returncode}", 1)
    if messages:
        sys.stderr.write(messages)
    return done.stdout


def _show(is_warning: bool, text: str) -> None:
    if is_warning:
        warnings.warn(text.rstrip(), CompileWarning, stacklevel=5)
    elif text not in _shown_notes:
        _shown_notes.add(text)
        sys.stderr.write(text)


def load(name: str, text: bytes | None, options: Mapping[str, Any]) -> tuple[
        _native.ProgramHandle, str, list[tuple[str, str, str, Function | None]]]:
    """Compiles `text`, or else the file `name`. Also returns the device and the callables."""
    options = {key: value for key, value in options.items() if value is not None}
    for key in _VARIABLES:
        if setting := os.environ.get("MLIR_GPU_RUNNER_" + key.upper()):
            options.setdefault(key, setting)
    options = {"device": "auto", **_RUN_OPTIONS, **options}
    for key, conversion in ("timeout", "__float__"), ("schedule_seed", "__index__"):
        if not hasattr(options[key], conversion) or not options[key] >= 0:
            raise ArgumentError(f"error: {key}= takes a number from 0 on", 2)
    arguments = list(_spell(dict(sorted(options.items()))))

    def encode(key: str) -> list[bytes]:
        return [os.fsencode(one) for one in _to_texts(key, options.get(key, ()))]

    def encode_last(key: str) -> bytes:
        return [b"", *encode(key)][-1]

    handle = _native.open(
        name=os.fsencode(name), text=text, runner=os.fsencode(_find_runner()),
        arguments=[os.fsencode(one) for one in arguments], defines=encode("defines"),
        device=encode_last("device"), target=encode_last("target"),
        cache_dir=encode_last("cache_dir"), no_cache=bool(options.get("no_cache")),
        shared_libs=encode("shared_libs"), cuda_path=encode_last("cuda_path"),
        rocm_path=encode_last("rocm_path"), sanitize=bool(options.get("sanitize")),
        sync_launches=options["sync_launches"], schedule_seed=int(options["schedule_seed"]),
        timeout=options["timeout"])
    request = _native.get_request(handle)
    device, notes, callables = _native.load(handle, request and _run_compiler(arguments, request))
    for note in notes:
        _show(*note)
    return handle, device, callables
