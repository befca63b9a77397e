"""Times kernels, and finds the fastest right values of a program's parameters."""

from __future__ import annotations

import cmath
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _native
from ._arrays import Array
from ._compiler import evaluate
from ._errors import ArgumentError, Error
from ._program import Function, Program, read_source

_LAUNCH_KEYWORDS = "grid", "block", "cluster", "dynamic_workgroup_memory", "stream"


class Measurement(NamedTuple):
    """The time of one launch, with the fields of `bench --json`. What is not known is None."""

    kernel: str
    line: int
    grid: list[int]
    block: list[int]
    launches: int
    samples: int
    median_seconds: float
    min_seconds: float
    spread: float
    registers: int | None
    spill_bytes: int | None
    occupancy: float | None
    workgroup_bytes: int
    bytes_per_second: float | None
    peak_bytes_per_second: float | None
    flops: float | None
    peak_flops: float | None
    arithmetic: str


class Trial(NamedTuple):
    """One combination of a sweep."""

    defines: dict[str, Any]
    status: str
    """"ok", "mismatch", "does-not-fit" or "failed"."""
    reason: str
    """Why it is not "ok"."""
    measurements: list[Measurement]

    @property
    def seconds(self) -> float:
        """The time of all its launches, or infinity unless it is "ok"."""
        if self.status != "ok":
            return float("inf")
        return sum(one.median_seconds * one.launches for one in self.measurements)


def _measure(function: Function, arguments: Sequence[Any], launch: Mapping[str, Any], hot: bool,
             bytes: float, flops: float) -> tuple[list[Measurement], dict[str, Any]]:
    """Also returns what the call has written and returned, by the slots of `--expect`."""
    import json  # It takes longer to import than this whole package.

    document, written, results = _native.bench(function, bool(hot), bytes, flops, *arguments,
                                               **launch)
    measurements = [Measurement._make(map(one.get, Measurement._fields))
                    for one in json.loads(document)["results"]]
    if not measurements:
        raise Error("error: there is nothing to time, for no kernel was launched", 2)
    return measurements, ({f"arg{i}": array for i, array in written.items()}
                          | {f"ret{i}": result for i, result in enumerate(results)})


def bench(function: Function | Sweep, *arguments: Any, hot: bool = False, bytes: float = 0,
          flops: float = 0, **launch: Any) -> list[Measurement]:
    """Times each launch that `function(*arguments, **launch)` makes, on the device.

    It works on copies, so neither the arguments nor the program's globals change.

    hot: Whether a sample may find its data in the device's cache.
    bytes, flops: What one launch moves and computes, for the rates.
    """
    if isinstance(function, Sweep):
        launch = function._complete(launch, arguments)
        function = function.function
    return _measure(function, arguments, launch, hot, bytes, flops)[0]


def _shape_launch(launch: Mapping[str, Any], defines: Mapping[str, Any],
                  arguments: Sequence[Any]) -> dict[str, Any]:
    return {key: value(defines, *arguments) if callable(value) else value
            for key, value in launch.items()}


class Sweep:
    """The outcome of sweep(). Calling it calls the fastest right variant, in the sweep's launch."""

    trials: list[Trial]
    """All combinations, the fastest first."""
    defines: dict[str, Any]
    """The parameters of the first of those."""
    program: Program
    function: Function
    """What was compiled with them."""

    def __init__(self, trials: list[Trial], program: Program, name: str,
                 launch: Mapping[str, Any]) -> None:
        self.trials, self.defines = trials, trials[0].defines
        self.program, self.function, self._launch = program, program[name], launch

    def __call__(self, *arguments: Any, **launch: Any) -> Any:
        return self.function(*arguments, **self._complete(launch, arguments))

    def _complete(self, launch: Mapping[str, Any], arguments: Sequence[Any]) -> dict[str, Any]:
        return _shape_launch({**self._launch, **launch}, self.defines, arguments)

    def __repr__(self) -> str:
        return _tabulate(self.trials)


def _tabulate(trials: Sequence[Trial]) -> str:
    def describe(trial: Trial) -> str:
        defines = " ".join(f"{name}={value}" for name, value in trial.defines.items())
        if trial.status == "ok":
            return f"{defines}: {trial.seconds * 1e6:.2f} us"
        return f"{defines}: {trial.status}: {trial.reason.splitlines()[0]}"

    return "\n".join(map(describe, trials))


def _find_mismatch(values: Mapping[str, Any], expected: Mapping[str, Any], atol: float | None,
                   rtol: float | None) -> str:
    for slot, wanted in expected.items():
        if slot not in values:
            raise ArgumentError(f"error: expect= names '{slot}', but the call writes only "
                                + (", ".join(values) or "nothing"), 2)
        got = values[slot]
        if isinstance(got, Array):
            if mismatch := _native.compare(slot, got._handle, wanted, atol, rtol):
                return mismatch
            continue
        # A float has the tolerances of f32.
        default_atol, default_rtol = (0, 0) if isinstance(got, int) else (1e-5, 1e-4)
        bound = (default_atol if atol is None else atol) + abs(wanted) * (
            default_rtol if rtol is None else rtol)
        if not (got == wanted or abs(got - wanted) <= bound < cmath.inf
                or (cmath.isnan(got) and cmath.isnan(wanted))):
            return f"{slot}: got {got}, expected {wanted}"
    return ""


def _compile_all(compile_one: Callable[[dict[str, Any]], Program],
                 combinations: Sequence[dict[str, Any]]) -> list[Program | Error]:
    from concurrent.futures import ThreadPoolExecutor

    def attempt(defines: dict[str, Any]) -> Program | Error:
        try:
            return compile_one(defines)
        except Error as error:
            return error

    # Each thread waits for a process.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(attempt, combinations))


def sweep(source: Any, name: str, *arguments: Any, defines: Mapping[str, Any],
          expect: Mapping[str, Any] | None = None, atol: float | None = None,
          rtol: float | None = None, hot: bool = False, bytes: float = 0, flops: float = 0,
          **keywords: Any) -> Sweep:
    """Compiles, checks and times a call with each combination of parameters.

    name, arguments: The function or kernel, and what to call it with. They do not change.
    defines: Each parameter's value, or a list of those to try.
    expect: What is right, by slot: "arg2" for an argument after the call, "ret0" for a result.
        Without it, each combination must agree with the first that runs.
    atol, rtol: The tolerances for that. The defaults depend on the type, as for `--expect`.
    keywords: The launch's sizes and stream, and the options of compile(). A size may be a
        function, which is called as `size(defines, *arguments)` before each launch.

    Raises Error if no combination is right.
    """
    launch = {key: keywords.pop(key) for key in _LAUNCH_KEYWORDS if key in keywords}
    choices = [one if isinstance(one, Iterable) and not isinstance(one, str) else [one]
               for one in defines.values()]
    combinations = [dict(zip(defines, values)) for values in itertools.product(*choices)]
    text = read_source(source)
    programs = _compile_all(lambda one: Program(*text, {**keywords, "defines": one}), combinations)

    trials: list[tuple[Trial, Program | Error]] = []
    for combination, program in zip(combinations, programs):
        try:
            if isinstance(program, Error):
                raise program
            combination = evaluate(combination)
            measurements, values = _measure(
                program[name], arguments, _shape_launch(launch, combination, arguments), hot,
                bytes, flops)
        except Error as error:
            status = "does-not-fit" if error.status == 3 or error.exceeds_limit else "failed"
            trials.append((Trial(combination, status, str(error), []), error))
            continue
        expect = values if expect is None else expect
        reason = _find_mismatch(values, expect, atol, rtol)
        trials.append((Trial(combination, "mismatch" if reason else "ok", reason, measurements),
                       program))

    trials.sort(key=lambda pair: pair[0].seconds)
    ranked = [trial for trial, _ in trials]
    if ranked and ranked[0].status == "ok" and isinstance(trials[0][1], Program):
        return Sweep(ranked, trials[0][1], name, launch)
    if len({trial.reason for trial in ranked}) == 1 and isinstance(trials[0][1], Error):
        raise trials[0][1]
    has_failed = any(trial.status != "does-not-fit" for trial in ranked)
    raise Error(f"error: no combination is right\n{_tabulate(ranked)}", 1 if has_failed else 2)
