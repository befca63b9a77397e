#!/usr/bin/env python3
"""Measures `--resident` and `test` on an NVIDIA GPU, beside a bare driver program.

Needs what cuda.py needs. Only a wrong result fails.
"""

import functools
import itertools
import os
import random
import re
import sys
import tempfile
from pathlib import Path

from cuda import build_bare_driver
from measure import PROGRAMS, START_RESULT, Command
from measure import argument_parser, medians, print_heading, print_row, run, time_loading

SUITE_SIZE = 200
UNCHANGED_TARGET = 1 / 25
EDITED_TARGET = 1 / 15
COLD_TEST_TARGET = 1 / 6
# The driver's own cache outlives a benchmark, so each begins at another number.
edits = itertools.count(random.randrange(2, 1 << 24))


def write_edited(path: Path, host_too: bool = False) -> int:
    """Writes start.mlir with a kernel that no cache has seen, and returns its result."""
    first = next(edits)
    fill = first if host_too else 0
    result = START_RESULT + 32 * (first - 1 + fill)
    text = (PROGRAMS / "start.mlir").read_text().replace(
        "%ordinal = arith.addi %tx, %c1",
        f"%first = arith.constant {first} : index\n    %ordinal = arith.addi %tx, %first")
    text = text.replace("%zero = arith.constant 0", f"%zero = arith.constant {fill}")
    path.write_text(f"// CHECK: {{{{^}}}}{result}{{{{$}}}}\n{text}")
    return result


def milliseconds(command: Command, result: int = START_RESULT) -> float:
    return 1e3 * run(command).expect(result).wall_seconds


def measure_resident(runner: Command, bare: Command, stock: Command, folder: Path,
                     runs: int) -> None:
    def edited() -> float:
        result = write_edited(folder / "edited.mlir")
        return milliseconds([*runner, "--resident", folder / "edited.mlir"], result)

    def loading() -> float:
        write_edited(folder / "edited.mlir")
        return 1e3 * time_loading([*runner, "--resident", folder / "edited.mlir"], folder)

    def unchanged() -> float:
        edited()  # This starts the worker.
        return milliseconds([*runner, "--resident", PROGRAMS / "start.mlir"])

    def alone(command: Command) -> float:
        """A driver starts faster while another process has the GPU open."""
        run([runner[0], "resident", "stop"])
        return milliseconds(command)

    peers = {"bare": bare} | ({"stock": stock} if stock else {})
    same, changed, floor, *others = medians(
        runs,
        unchanged,
        edited,
        loading,
        *(functools.partial(alone, command) for command in peers.values()),
    )
    for name, peer in zip(peers, others):
        print_heading("--resident, ms", "runner", name)
        print_row("unchanged", same, peer, UNCHANGED_TARGET if name == "bare" else None)
        print_row("edited kernel", changed, peer, EDITED_TARGET if name == "bare" else None)
        print_row("  the driver's JIT alone", floor, peer)


def measure_suite(runner: Command, bare: Command, folder: Path, runs: int) -> None:
    def write_suite() -> Path:
        suite = Path(tempfile.mkdtemp(dir=folder))
        for number in range(SUITE_SIZE):
            write_edited(suite / f"{number}.mlir", host_too=True)
        return suite

    def per_test(suite: Path, jobs: int) -> float:
        done = run([runner[0], "test", suite, f"-j{jobs}", *runner[1:]])
        if done.words[-6:-4] != [str(SUITE_SIZE), "passed,"]:
            sys.exit(f"error: `{done.command}` did not pass {SUITE_SIZE} tests")
        return 1e3 * done.wall_seconds / SUITE_SIZE

    def settled_bare() -> float:
        milliseconds(bare)  # This one waits while the driver lets the last workers go.
        return milliseconds(bare)

    known = write_suite()
    cached, cold, cached_8, cold_8, peer = medians(
        runs,
        lambda: per_test(known, 1),
        lambda: per_test(write_suite(), 1),
        lambda: per_test(known, 8),
        lambda: per_test(write_suite(), 8),
        settled_bare,
    )
    print_heading(f"test, ms for each of {SUITE_SIZE}", "runner", "bare")
    print_row("-j1, cached", cached, peer, UNCHANGED_TARGET)
    print_row("-j1, cold", cold, peer, COLD_TEST_TARGET)
    print_row("-j8, cached", cached_8, peer)
    print_row("-j8, cold", cold_8, peer)


def measure_memory(runner: Command, folder: Path) -> None:
    """start.mlir leaks its buffer. One run in ten compiles a new kernel."""
    def after(count: int) -> tuple[str, float, float]:
        for number in range(count):
            if number % 10 == 0:
                result = write_edited(folder / "edited.mlir")
            milliseconds([*runner, "--resident", folder / "edited.mlir"], result)
        words = run([runner[0], "resident", "status"]).words
        worker = words[words.index("worker") + 1]
        host = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{worker}/status").read_text())[0]
        query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader"]
        return worker, int(host) / 1024, float(run(query).words[0])

    run([runner[0], "resident", "stop"])
    early, late = after(100), after(4900)
    if early[0] != late[0]:
        sys.exit("error: the worker was replaced")
    print_heading("One worker by runs, MiB", "5,000", "100")
    print_row("host", late[1], early[1], 1.1)
    print_row("device", late[2], early[2], 1.1)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--stock", metavar="COMMAND",
                        help="a shell command that runs the file $1 with the stock tools")
    options = parser.parse_args()
    stock = ["sh", "-c", options.stock, "sh", PROGRAMS / "start.mlir"] if options.stock else []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # The workers that are measured, and stopped, are not the user's.
        os.environ["XDG_RUNTIME_DIR"] = temporary
        runner = [options.runner, "--device", "cuda", "--cache-dir", folder / "cache"]
        bare = build_bare_driver(folder)
        try:
            measure_resident(runner, bare, stock, folder, options.runs)
            measure_memory(runner, folder)
        finally:
            run([options.runner, "resident", "stop"])
        measure_suite(runner, bare, folder, min(options.runs, 3))


if __name__ == "__main__":
    main()
