#!/usr/bin/env python3
"""Measures the CPU device: five kernels beside PoCL, and the start beside the stock MLIR tools.

Only a wrong result fails.
"""

import shlex
import statistics
import tempfile
from pathlib import Path

from measure import HERE, PROGRAMS, START_RESULT, Command
from measure import argument_parser, build_peer, medians, require_packages, run
from measure import print_heading, print_ratio, print_row

KERNELS = ["elementwise", "stencil", "matmul", "reduction", "histogram"]
VERSION = (Path(__file__).resolve().parents[2] / "cmake/llvm-version").read_text().strip()
LLVM = Path(f"/usr/lib/llvm-{VERSION}")


def measure_kernel(name: str, runner: Command, peer: Path, runs: int) -> float:
    """Prints the kernel's row and returns its ratio."""
    pocl: Command = [peer, HERE / "kernels.cl", name]
    checksum = run(pocl).words[-1]
    ours, theirs = medians(
        runs,
        lambda: 1e3 * run([*runner, PROGRAMS / f"{name}.mlir"]).expect(checksum).reported_seconds,
        lambda: 1e3 * run(pocl).expect(checksum).reported_seconds,
    )
    print_row(name, ours, theirs, 1.5)
    return ours / theirs


def measure_kernels(names: list[str], runner: Command, folder: Path, runs: int) -> None:
    require_packages("g++", "pocl-opencl-icd", "ocl-icd-opencl-dev", "opencl-headers")
    peer = build_peer("OpenClPeer.cpp", folder, "-lOpenCL")
    print_heading("One launch, ms", "runner", "PoCL")
    ratios = [measure_kernel(name, runner, peer, runs) for name in names]
    if names == KERNELS:
        print_ratio("geometric mean", statistics.geometric_mean(ratios), 1.0)


def measure_start(runner: Command, runs: int) -> None:
    require_packages(f"mlir-{VERSION}-tools")
    program = shlex.quote(str(PROGRAMS / "one_number.mlir"))
    stock = (
        f"{LLVM}/bin/mlir-opt --convert-to-llvm {program} | {LLVM}/bin/mlir-runner"
        " --entry-point-result=void"
        f" --shared-libs={LLVM}/lib/libmlir_c_runner_utils.so.{VERSION}.1"
    )
    ours, theirs = medians(
        runs,
        lambda: 1e3 * run([*runner, PROGRAMS / "start.mlir"]).expect(START_RESULT).wall_seconds,
        lambda: 1e3 * run(["sh", "-c", stock]).expect(START_RESULT).wall_seconds,
    )
    print_heading("Start to exit, ms", "runner", "stock")
    print_row("cached", ours, theirs, 0.25)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=[*KERNELS, "start"], help="take just this figure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        runner = [options.runner, "--device", "cpu", "--cache-dir", folder / "cache"]
        if names := [name for name in KERNELS if options.only in (None, name)]:
            measure_kernels(names, runner, folder, options.runs)
        if options.only in (None, "start"):
            measure_start(runner, options.runs)


if __name__ == "__main__":
    main()
