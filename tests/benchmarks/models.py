#!/usr/bin/env python3
"""Measures the time and the memory from a model's file to its result, with an empty cache.

Needs NumPy, which checks each result, and no GPU. Only a wrong result fails.
"""

import multiprocessing
import shutil
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from measure import Command, Run, argument_parser, print_heading, print_row, run
from networks import Network, Tensor, perceptron, residual_net, transformer

BASELINE_TARGET = 0.1
BLOCKS_TARGET = 3
GROWTH_TARGET = 12
SPARE_MIB = 300e6 / 2**20
MODES: dict[str, Command] = {"host": [], "mapped": ["--map-to-gpu"]}

Generator = Callable[[], tuple[Network, Tensor]]


def save(generate: Generator, path: Path) -> int:
    net, result = generate()
    path.write_text(net.text(result))
    np.save(path.with_suffix(".in.npy"), net.input.value.astype(np.float32))
    np.save(path.with_suffix(".out.npy"), result.value.astype(np.float32))
    return net.weight_bytes


@dataclass(frozen=True)
class Model:
    path: Path
    weight_mib: float

    @staticmethod
    def write(folder: Path, generate: Generator) -> "Model":
        path = Path(tempfile.mkdtemp(dir=folder)) / "model.mlir"
        # A child's peak memory starts at its parent's, so this process has to stay small.
        with multiprocessing.Pool(1) as pool:
            return Model(path, pool.apply(save, (generate, path)) / 2**20)

    def as_bytecode(self, mlir_opt: str) -> "Model":
        path = self.path.with_suffix(".mlirbc")
        run([mlir_opt, "--emit-bytecode", self.path, "-o", path])
        return Model(path, self.weight_mib)

    def run(self, runner: str, flags: Command = (), cold: bool = True) -> Run:
        cache = self.path.parent / "cache"
        if cold:
            shutil.rmtree(cache, ignore_errors=True)
        return run([runner, self.path, "--device", "cpu", "--cache-dir", cache, *flags,
                    f"--input=@{self.path.with_suffix('.in.npy')}", "--atol=1e-3", "--rtol=1e-3",
                    f"--expect=ret0:@{self.path.with_suffix('.out.npy')}"])

    def compile(self, runner: str) -> Run:
        return run([runner, "compile", self.path, "--target", "cpu", "--emit", "shared",
                    "-o", self.path.with_suffix(".so")])


def take_turns(runs: int, *jobs: Callable[[], Run]) -> list[tuple[float, float]]:
    """The median seconds and peak MiB of each job."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [(statistics.median(one.wall_seconds for one in samples),
             statistics.median(one.peak_mib for one in samples)) for samples in zip(*rounds)]


def print_memory(label: str, peak_mib: float, model: Model) -> None:
    print_row(f"{label}, MiB to limit", peak_mib, 2 * model.weight_mib + SPARE_MIB, 1)


def measure_blocks(title: str, models: list[Model], runner: str, baseline: str | None,
                   runs: int) -> None:
    """`models` have 1, 12 and 120 blocks."""
    print_heading(title, "this", "that")
    for mode, flags in MODES.items():
        (one, _), (twelve, peak), (large, _) = take_turns(
            runs, *(partial(model.run, runner, flags) for model in models))
        print_row(f"{mode}, 12 to 1, s", twelve, one, BLOCKS_TARGET)
        print_row(f"{mode}, 120 to 12, s", large, twelve, GROWTH_TARGET)
        print_memory(mode, peak, models[1])
        if baseline:
            before = models[1].run(baseline, flags).wall_seconds
            print_row(f"{mode}, to baseline, s", twelve, before, BASELINE_TARGET)


def measure_weights(title: str, small: Model, large: Model, runner: str, runs: int) -> None:
    print_heading(f"{title}, {large.weight_mib:.0f} MiB", "this", "that")
    ways: dict[str, Callable[[Model], Run]] = {
        "cold": lambda model: model.run(runner),
        "cached": lambda model: model.run(runner, cold=False),
        "library": lambda model: model.compile(runner),
    }
    for way, job in ways.items():
        (seconds, peak), (tenth, _) = take_turns(runs, partial(job, large), partial(job, small))
        print_row(f"{way}, to a tenth, s", seconds, tenth, GROWTH_TARGET)
        print_memory(way, peak, large)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--baseline", metavar="PATH", help="an earlier runner, to compare with")
    parser.add_argument("--mlir-opt", default="mlir-opt-22", metavar="PATH")
    parser.add_argument("--only", choices=["transformer", "splats", "convolutions", "weights"])
    parser.set_defaults(runs=3)
    arguments = parser.parse_args()
    runner, runs = arguments.runner, arguments.runs
    families: dict[str, Callable[[int], tuple[Network, Tensor]]] = {
        "transformer": transformer,
        "splats": partial(transformer, splats=True),
        "convolutions": residual_net,
    }
    with tempfile.TemporaryDirectory() as name:
        write = partial(Model.write, Path(name))
        for title, family in families.items():
            if arguments.only in (None, title):
                models = [write(partial(family, blocks)) for blocks in (1, 12, 120)]
                measure_blocks(title.capitalize(), models, runner, arguments.baseline, runs)
        if arguments.only not in (None, "weights"):
            return
        small, large = (write(partial(perceptron, 1, width, True)) for width in (2591, 8192))
        measure_weights("One splat", small, large, runner, runs)
        small, large = (write(partial(perceptron, layers, 1024, False)) for layers in (5, 50))
        measure_weights("Hexadecimal", small, large, runner, runs)
        measure_weights("Bytecode", small.as_bytecode(arguments.mlir_opt),
                        large.as_bytecode(arguments.mlir_opt), runner, runs)


if __name__ == "__main__":
    main()
