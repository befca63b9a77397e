#!/usr/bin/env python3
"""Measures the time from an edit of a real kernel to its result, and a sweep, on a Hopper GPU.

Needs NumPy, PyTorch and Triton. Only a wrong result fails.
"""

import itertools
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from launches import Random, wide
from measure import HERE, Command, Peer
from measure import argument_parser, medians, print_heading, print_row, run, time_loading

EXAMPLES = HERE.parents[1] / "examples"
# The driver's own cache outlives a benchmark, so each begins at another number.
edits = itertools.count(random.randrange(1 << 22))


def attend(q: np.ndarray, k: np.ndarray, v: np.ndarray) -> np.ndarray:
    weights = np.exp(q @ k.transpose(0, 2, 1) / 8)
    return (weights / weights.sum(axis=2, keepdims=True) @ v).astype(np.float16)


def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a @ b).astype(np.float32)


@dataclass(frozen=True)
class Example:
    """An edit gives `constant` another value, which changes the kernel but not its result."""

    name: str
    entry: str
    defines: str
    shapes: list[tuple[int, ...]]
    reference: Callable[..., np.ndarray]
    constant: str
    edit: Callable[[int], str]
    target: float

    def write_values(self, folder: Path) -> Command:
        """Returns the options that run the kernel on random data, and check it against NumPy."""
        arrays = [Random(shape, seed, "float16") for seed, shape in enumerate(self.shapes)]
        for array in arrays:
            array.write(folder)
        expected = folder / f"{self.name}.npy"
        np.save(expected, self.reference(*(wide(np.load(array.path(folder))) for array in arrays)))
        return ["-e", self.entry, *(f"-D{define}" for define in self.defines.split()),
                *(f"--input=@{array.path(folder)}" for array in arrays), "--input=0",
                f"--expect=arg{len(arrays)}:@{expected}", "--atol=1e-3"]

    def write(self, folder: Path, value: str) -> Path:
        text = (EXAMPLES / f"{self.name}.mlir").read_text()
        if self.constant not in text:
            sys.exit(f"error: {self.name}.mlir does not contain `{self.constant}`")
        (folder / "edited.mlir").write_text(text.replace(self.constant, value))
        return folder / "edited.mlir"


HOPPER = Example("hopper-matmul", "matmul", "M=128 N=256 K=320 STAGES=3", [(128, 320), (320, 256)],
                 multiply, "10000000", lambda number: str(10_000_001 + number), 0.5)
ATTENTION = Example("flash-attention", "attention", "HEADS=2 LENGTH=192", [(2, 192, 64)] * 3,
                    attend, "0xFF800000", lambda number: hex(0xFF000000 + number), 0.4)
KERNELS = [HOPPER, ATTENTION]


def measure_edits(runner: Command, folder: Path, example: Example, triton: Peer, runs: int) -> None:
    values = example.write_values(folder)

    def edit() -> Command:
        return [*runner, "--resident", example.write(folder, example.edit(next(edits))), *values]

    ours, floor, peer = medians(
        runs,
        lambda: 1e3 * run(edit()).wall_seconds,
        lambda: 1e3 * time_loading(edit(), folder),
        lambda: 1e3 * triton.seconds(str(next(edits))),
    )
    print_row(example.name, ours, peer, example.target)
    print_row("  the driver's JIT alone", floor, peer)


def measure_sweep(runner: Command, folder: Path, example: Example, runs: int) -> None:
    """Sweeps 64 values of the constant. The peer compiles a sample of others, one by one."""
    combinations, sampled = 64, 8
    values = example.write_values(folder)
    report = folder / "report.json"
    swept: list[str] = []

    def sweep(is_new: bool) -> float:
        if is_new:
            swept[:] = (example.edit(next(edits)) for _ in range(combinations))
        done = run([runner[0], "bench", *runner[1:], example.write(folder, "${EDIT}"), *values,
                    "-DEDIT=" + ",".join(swept), "--json", report])
        statuses = [one["status"] for one in json.loads(report.read_text())["results"]]
        if statuses != ["ok"] * combinations:
            sys.exit(f"error: the sweep gave {statuses}")
        return done.wall_seconds

    def compile_time() -> float:
        """What a run takes beyond the same run again, which is cached."""
        path = example.write(folder, example.edit(next(edits)))
        cold, cached = (run([*runner, "--resident", path, *values]) for _ in range(2))
        return cold.wall_seconds - cached.wall_seconds

    def summed() -> float:
        compile_time()  # This starts the worker.
        seconds = sum(compile_time() for _ in range(sampled)) * combinations / sampled
        run([runner[0], "resident", "stop"])
        return seconds

    ours, floor, peer = medians(runs, lambda: sweep(True), lambda: sweep(False), summed)
    print_row(example.name, ours, peer, 0.25)
    print_row("  the same again, cached", floor, peer)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sweeps", type=int, default=3, metavar="N", help="runs of each sweep")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # The workers that are measured, and stopped, are not the user's.
        os.environ["XDG_RUNTIME_DIR"] = temporary
        runner = [options.runner, "--device", "cuda", "--cache-dir", folder / "cache"]
        try:
            print_heading("An edit to its result, ms", "runner", "Triton")
            with closing(Peer([sys.executable, HERE / "triton_peer.py"])) as triton:
                for example in KERNELS:
                    measure_edits(runner, folder, example, triton, options.runs)
            print_heading(f"A sweep on {os.cpu_count()} cores, s", "whole", "compiling")
            for example in KERNELS:
                measure_sweep(runner, folder, example, options.sweeps)
        finally:
            run([options.runner, "resident", "stop"])


if __name__ == "__main__":
    main()
