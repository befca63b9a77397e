#!/usr/bin/env python3
"""Measures start, launch overhead and memory on an NVIDIA GPU, beside a bare driver program.

Needs g++ and the CUDA toolkit, in $CUDA_HOME or /usr/local/cuda. Only a wrong result fails.
"""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from measure import HERE, PROGRAMS, START_RESULT, Command, Run, run_launches, sum_after_launches
from measure import argument_parser, build_peer, medians, print_heading, print_row, run

CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))

# From the number of a launch in loops.mlir, its factor and its term.
Step = Callable[[int], tuple[int, int]]


@dataclass(frozen=True)
class Loop:
    entry: str
    # A mode of BareDriver.cpp.
    peer: str
    target: float | None
    step: Step = lambda _: (3, 1)
    count: int = 100_000


LOOPS = [
    Loop("one_kernel", "graph", 1.5),
    Loop("double_buffered", "graph", 1.5, lambda _: (5, 1)),
    Loop("three_kernels", "graph", 1.5, lambda i: ((3, 3, 5, 7, 5)[i % 5], 1)),
    Loop("trip_of_200", "graph", 1.5, lambda i: (3, i % 200)),
    Loop("tokens", "graph", 1.5),
    Loop("host_buffer", "graph", 1.5),
    Loop("tokens_on_host_buffer", "graph", 1.5),
    Loop("one_kernel", "graph", None, count=10_000),
    Loop("wait_after_100", "graph-wait", 1.5),
    Loop("changing_argument", "direct", 1.1, lambda i: (3, i), 20_000),
    Loop("changing_grid", "grids", 1.1, lambda i: (7, i.bit_count() + 1), 20_000),
    Loop("wait_each_trip", "direct-wait", 1.1, count=20_000),
    # The first of these ends before its graph is built, and the second just after.
    Loop("one_kernel", "direct", 1.1, count=1000),
    Loop("one_kernel", "direct", None, count=1200),
]


def build_bare_driver(folder: Path) -> Command:
    query = ["nvidia-smi", "--id=0", "--query-gpu=compute_cap,name", "--format=csv,noheader"]
    capability, name = " ".join(run(query).words).split(", ", 1)
    architecture = "sm_" + capability.replace(".", "")
    print(f"{name} ({architecture})")
    cubin = folder / "accumulate.cubin"
    run([CUDA / "bin/ptxas", f"-arch={architecture}", HERE / "accumulate.ptx", "-o", cubin])
    flags = [f"-I{CUDA}/include", f"-L{CUDA}/lib64/stubs", "-lcuda"]
    return [build_peer("BareDriver.cpp", folder, *flags), cubin]


def measure_start(runner: Command, bare: Command, folder: Path, runs: int) -> None:
    def milliseconds(command: Command, **variables: str) -> float:
        return 1e3 * run(command, **variables).expect(START_RESULT).wall_seconds

    program = [*runner, PROGRAMS / "start.mlir", "--cache-dir"]
    cached, cold, peer = medians(
        runs,
        lambda: milliseconds([*program, folder / "cache"]),
        lambda: milliseconds([*program, tempfile.mkdtemp(dir=folder)], CUDA_CACHE_DISABLE="1"),
        lambda: milliseconds(bare),
    )
    print_heading("Start to exit, ms", "runner", "bare")
    print_row("cached", cached, peer, 0.8)
    print_row("all caches cold", cold, peer, 0.9)


def sum_after_loop(step: Step, count: int) -> int:
    """What loops.mlir prints. Element i of its buffer is always `constant + i * slope`."""
    constant = slope = 0
    for launch in range(count):
        factor, term = step(launch)
        constant, slope = (constant * factor + term) % 2**32, (slope * factor + 1) % 2**32
    return sum(constant + i * slope for i in range(32)) % 2**32


def measure_loops(runner: Command, bare: Command, folder: Path, runs: int) -> None:
    def ours(loop: Loop) -> Callable[[], float]:
        command = [*runner, PROGRAMS / "loops.mlir", "--cache-dir", folder / "cache"]
        command += ["-e", loop.entry, "-D", f"COUNT={loop.count}"]
        total = sum_after_loop(loop.step, loop.count)
        return lambda: 1e6 * run(command).expect(total).reported_seconds

    def peer(count: int, mode: str) -> Callable[[], float]:
        command = [*bare, str(count), mode]
        return lambda: 1e6 * run(command).expect(sum_after_launches(count)).reported_seconds

    peers = sorted({(loop.count, loop.peer) for loop in LOOPS})
    times = medians(runs, *map(ours, LOOPS), *(peer(*one) for one in peers))
    peer_times = dict(zip(peers, times[len(LOOPS):]))
    for mode, group in groupby(zip(LOOPS, times), lambda pair: pair[0].peer):
        print_heading("One launch, microseconds", "runner", mode)
        for loop, time in group:
            label = loop.entry if loop.count == Loop.count else f"{loop.entry}, {loop.count:,}"
            print_row(label, time, peer_times[loop.count, mode], loop.target)


def measure_memory(runner: Command, folder: Path) -> None:
    def launch(count: int) -> Run:
        return run_launches([*runner, "--cache-dir", folder / "cache"], count)

    # Memory hardly varies between runs.
    many, few = medians(1, lambda: launch(1_000_000).peak_mib, lambda: launch(10_000).peak_mib)
    print_heading("Peak RSS by launches, MiB", "1,000,000", "10,000")
    print_row("runner", many, few)


def main() -> None:
    options = argument_parser(__doc__).parse_args()
    runner = [options.runner, "--device", "cuda"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        bare = build_bare_driver(folder)
        measure_start(runner, bare, folder, options.runs)
        measure_loops(runner, bare, folder, options.runs)
        measure_memory(runner, folder)


if __name__ == "__main__":
    main()
