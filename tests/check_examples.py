#!/usr/bin/env python3
"""Runs the tensor-core examples on random arrays, and compares their results with NumPy's.

The sizes leave ragged edges and partly filled pipelines. A product must also have the very bits
that a Hopper GPU gave.
"""

import argparse
import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


class Problem(NamedTuple):
    function: str
    inputs: list[np.ndarray]
    expected: np.ndarray  # In f64.
    tolerance: np.ndarray  # For each element, before the result is rounded to its type.


def product(random: np.random.RandomState, sizes: dict[str, int]) -> Problem:
    a = random.normal(size=(sizes["M"], sizes["K"])).astype(np.float16)
    b = random.normal(size=(sizes["K"], sizes["N"])).astype(np.float16)
    wide_a, wide_b = a.astype(float), b.astype(float)
    # Tensor cores truncate their f32 sums.
    return Problem("matmul", [a, b], wide_a @ wide_b, abs(wide_a) @ abs(wide_b) * 2**-19)


def attention(random: np.random.RandomState, sizes: dict[str, int]) -> Problem:
    # The scores are spread widely, so that the running maximum matters.
    shape = sizes["HEADS"], sizes["LENGTH"], 64
    inputs = [random.normal(scale=scale, size=shape).astype(np.float16) for scale in (2, 2, 1)]
    q, k, v = (array.astype(float) for array in inputs)
    scores = q @ k.transpose(0, 2, 1) / 8
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    weights /= weights.sum(axis=2, keepdims=True)
    # The weights are rounded to f16.
    return Problem("attention", inputs, weights @ v, weights @ abs(v) * 2**-10)


class Case(NamedTuple):
    example: str
    make_problem: Callable[[np.random.RandomState, dict[str, int]], Problem]
    result_type: type
    sizes: dict[str, int]
    digest: str | None = None  # How the SHA-256 of the GPU's result starts.

    def __str__(self) -> str:
        return "-".join([self.example, *map(str, self.sizes.values())])


PIPELINED = "hopper-matmul", product, np.float32
SPECIALIZED = "warp-specialized-matmul", product, np.float16
ATTENTION = "flash-attention", attention, np.float16
SMALL = [
    Case(*PIPELINED, dict(M=200, N=136, K=456, STAGES=3), "cf0762942606873a"),
    Case(*PIPELINED, dict(M=1, N=8, K=72, STAGES=5), "915479ecae52ad00"),
    Case(*SPECIALIZED, dict(M=200, N=136, K=456, STAGES=3), "bda86551f6044524"),
    Case(*SPECIALIZED, dict(M=1, N=8, K=72, STAGES=5), "7841d8897b69fc90"),
    Case(*ATTENTION, dict(HEADS=3, LENGTH=128)),
]
LARGE = [
    Case(*PIPELINED, dict(M=1024, N=1024, K=1024, STAGES=4), "787bd48597b286a4"),
    Case(*SPECIALIZED, dict(M=1024, N=1024, K=1024, STAGES=4), "7dc69fa7f57f3e22"),
    Case(*ATTENTION, dict(HEADS=4, LENGTH=1024)),
]


def run(case: Case, problem: Problem, options: argparse.Namespace) -> np.ndarray:
    command = [options.runner, EXAMPLES / f"{case.example}.mlir", "-e", problem.function,
               *(f"-D{name}={size}" for name, size in case.sizes.items()), *options.flags]
    arrays = [*problem.inputs, np.full(problem.expected.shape, np.nan, case.result_type)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.npy") for number in range(len(arrays))]
        for path, array in zip(paths, arrays):
            np.save(path, array)
            command += ["--input", f"@{path}"]
        subprocess.run([*command, "--output", f"arg{len(arrays) - 1}:@{paths[-1]}"], check=True)
        return np.load(paths[-1])


def find_fault(case: Case, options: argparse.Namespace) -> str | None:
    # This generator gives the same numbers in every version of NumPy.
    problem = case.make_problem(np.random.RandomState(0), case.sizes)
    try:
        result = run(case, problem, options)
    except subprocess.CalledProcessError as error:
        return f"exit status {error.returncode}"
    if options.save:
        np.save(options.save / f"{case}.npy", result)

    tolerance = problem.tolerance + np.spacing(abs(result))
    if wrong := np.count_nonzero(~(abs(result - problem.expected) <= tolerance)):
        return f"{wrong} of {result.size} elements differ from NumPy's"
    digest = hashlib.sha256(result.tobytes()).hexdigest()
    if case.digest and not digest.startswith(case.digest):
        return f"the result is close, but its digest is {digest}, not the GPU's {case.digest}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("flags", nargs="*", metavar="FLAG", help="for every run, after --")
    add("--runner", required=True, metavar="PATH", help="the binary to test")
    add("--large", action="store_true", help="take sizes of 1,024")
    add("--save", type=Path, metavar="FOLDER", help="keep the results here")
    options = parser.parse_args()

    faults = 0
    for case in LARGE if options.large else SMALL:
        fault = find_fault(case, options)
        faults += fault is not None
        print(f"FAIL: {case}: {fault}" if fault else f"PASS: {case}", flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
