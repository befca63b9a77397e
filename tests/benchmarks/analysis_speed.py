#!/usr/bin/env python3
"""Times `analyze` on full-size launches, beside 64 of their blocks under --sanitize.

Each is compiled anew. The peak memory is compared with that of a plain run of one block.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import HERE, argument_parser, medians, print_heading, print_row, run

EXAMPLES = HERE.parent.parent / "examples"
KERNELS = HERE / "kernels"
MAX_RATIO = 5
MAX_EXTRA_MIB = 200e6 / 2**20


@dataclass(frozen=True)
class Case:
    name: str
    file: Path
    options: str
    grid: str
    # That has 64 blocks.
    small_grid: str = "8,8"


CASES = [
    Case("naive transpose", EXAMPLES / "transpose/naive.mlir", "-D N=4096 --block 32,8", "128,512"),
    Case("tiled transpose", EXAMPLES / "transpose/tiled.mlir",
         "-D N=4096 -D ROW=32 --block 32,8", "128,128"),
    Case("tiled product", EXAMPLES / "matmul/tiled.mlir",
         "-D N=2048 -D TILE=16 --block 16,16", "128,128"),
    Case("register-tiled product", EXAMPLES / "matmul/registers.mlir",
         "-D N=1024 -D TILE=64 -D WORK=4 -D DEPTH=16 --block 16,16", "16,16"),
    Case("tensor-core product", KERNELS / "matmul-tensor-core.mlir",
         "-D N=1024 --block 64,2", "16,16"),
    Case("scan", KERNELS / "scan.mlir",
         "--block 256 --input 16384x256xf32=random --input 16384x256xf32=random", "16384", "64"),
]


def measure(runner: str, runs: int, case: Case, report: Path) -> tuple[float, float]:
    """Prints the times, and returns the peak MiB of `analyze` and of the program."""
    common: list[str | Path] = [case.file, *case.options.split(), "--device=cpu", "--no-cache"]
    analyze: list[str | Path] = [runner, "analyze", *common, "--grid", case.grid, "--json", report]
    ours, peer = medians(
        runs, lambda: run(analyze).wall_seconds,
        lambda: run([runner, *common, "--grid", case.small_grid, "--sanitize"]).wall_seconds)
    [kernel] = json.loads(report.read_text())["kernels"]
    if not kernel["sampled"] or not kernel["requested_bytes"]:
        raise SystemExit(f"error: {case.name} was not sampled: {kernel}")
    print_row(case.name, ours, peer, MAX_RATIO)
    return run(analyze).peak_mib, run([runner, *common, "--grid", "1"]).peak_mib


def main() -> None:
    options = argument_parser(__doc__).parse_args()
    print_heading("seconds", "analyze", "64 blocks")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        peaks = [measure(options.runner, options.runs, case, report) for case in CASES]
    print_heading("peak MiB", "analyze", "program")
    for case, (ours, own) in zip(CASES, peaks):
        print_row(case.name, ours, own, 1 + MAX_EXTRA_MIB / own)


if __name__ == "__main__":
    main()
