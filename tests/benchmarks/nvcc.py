#!/usr/bin/env python3
"""Times the bare kernels in kernels/ beside the same algorithms in CUDA C++, built by nvcc.

Needs NumPy and the CUDA toolkit, in $CUDA_HOME or /usr/local/cuda. Only a wrong result fails.
"""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from launches import KERNELS, Kernel, Launch, joined
from measure import HERE, Command, Peer
from measure import argument_parser, print_heading, print_ratio, print_row, run

CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
SOURCES = HERE / "kernels"
PEER_SAMPLES = 40
# `bench` launches a kernel at least this often, however slow a profiler makes it.
NCU_SAMPLES = 5
CHECKED_ROWS = 16
RTOL = 1e-4


@dataclass(frozen=True)
class Mode:
    """Flags that give both compilers the same freedom to fuse multiplies and adds."""

    name: str
    runner_flags: tuple[str, ...]
    nvcc_flags: tuple[str, ...]


FUSED = Mode("fused", ("--fp-contract",), ())
MODES = [FUSED, Mode("unfused", (), ("-fmad=false",))]


def tool(name: str) -> str:
    return shutil.which(name, path=CUDA / "bin") or name


@dataclass(frozen=True)
class Benchmark:
    runner: str
    rounds: int
    folder: Path
    keep: Path | None

    def peer_binary(self, mode: Mode) -> Path:
        return self.folder / f"nvcc-{mode.name}"

    def build_peer(self, mode: Mode) -> None:
        binary = self.peer_binary(mode)
        flags = ["-O3", "-arch=native", *mode.nvcc_flags]
        run([tool("nvcc"), *flags, SOURCES / "peer.cu", "-o", binary])
        if self.keep:
            write_sass(binary, self.keep / f"{binary.name}.sass")

    def prepare(self, launches: Sequence[Launch]) -> None:
        arrays = {array for launch in launches for array in launch.arrays}
        with ThreadPoolExecutor() as pool:
            tasks = [pool.submit(self.build_peer, mode) for mode in MODES]
            tasks += [pool.submit(array.write, self.folder) for array in arrays]
        for task in tasks:
            task.result()

    def job(self, name: str, launch: Launch, samples: int, output: Path | str = "-") -> str:
        words = [name, joined(launch.grid), joined(launch.block), str(samples), str(output)]
        return " ".join(words + launch.values(self.folder))

    def arguments(self, name: str, launch: Launch, mode: Mode) -> Command:
        inputs = [word for value in launch.values(self.folder) for word in ("--input", value)]
        extents = ["--grid", joined(launch.grid), "--block", joined(launch.block)]
        source: Command = [SOURCES / f"{name}.mlir", *launch.defines, *mode.runner_flags]
        return [*source, "--device", "cuda", "--cache-dir", self.folder / "cache",
                *extents, *inputs]

    def bench(self, name: str, launch: Launch, mode: Mode, extra: Command = ()) -> float:
        report = self.folder / "report.json"
        run([self.runner, "bench", *self.arguments(name, launch, mode), *extra, "--json", report])
        [result] = json.loads(report.read_text())["results"]
        if result["status"] != "ok":
            sys.exit(f"error: {name} has the status {result['status']}")
        return float(result["median_seconds"])

    def check_peer(self, name: str, launch: Launch, output: Path) -> None:
        result = np.load(output, mmap_mode="r")
        rows = np.random.default_rng(0).integers(len(result), size=CHECKED_ROWS)
        rows[:2] = 0, len(result) - 1
        arrays = [np.load(array.path(self.folder), mmap_mode="r") for array in launch.arrays]
        expected = launch.reference(rows, *arrays)
        if not np.allclose(result[rows], expected, rtol=RTOL, atol=launch.atol):
            worst = np.abs(result[rows] - expected).max()
            sys.exit(f"error: {name} in CUDA C++ differs from NumPy's, by up to {worst:g}")

    def compare(self, kernel: Kernel, mode: Mode, peer: Peer) -> tuple[float, float]:
        """Returns our median and nvcc's. The first round also checks the results."""
        name, launch = kernel.name, kernel.launch(kernel.full)
        output = self.folder / "output.npy"
        theirs = [peer.seconds(self.job(name, launch, PEER_SAMPLES, output))]
        self.check_peer(name, launch, output)
        extra = ["--expect", f"arg{len(launch.inputs) - 1}:@{output}"]
        extra += ["--atol", str(launch.atol), "--rtol", str(RTOL)]
        if self.keep:
            extra += ["--dump-dir", str(self.keep / f"{name}-{mode.name}")]
        ours = [self.bench(name, launch, mode, extra)]
        output.unlink()
        for _ in range(self.rounds - 1):
            theirs.append(peer.seconds(self.job(name, launch, PEER_SAMPLES)))
            ours.append(self.bench(name, launch, mode))
        return statistics.median(ours), statistics.median(theirs)

    def compare_all(self, kernels: Sequence[Kernel], mode: Mode) -> dict[Kernel, float]:
        """Prints a table, and returns our medians."""
        print_heading(f"{mode.name.capitalize()}, microseconds", "runner", "nvcc")
        medians, ratios = {}, []
        with closing(Peer([self.peer_binary(mode)])) as peer:
            for kernel in kernels:
                ours, theirs = self.compare(kernel, mode, peer)
                print_row(kernel.name, 1e6 * ours, 1e6 * theirs)
                medians[kernel] = ours
                ratios.append(ours / theirs)
        print_ratio("geometric mean", statistics.geometric_mean(ratios), 0.9)
        print_ratio("worst", max(ratios), 1.1)
        return medians

    def profile(self, command: Command, names: Sequence[str]) -> list[float]:
        """Returns Nsight Compute's medians. `command` launches each name NCU_SAMPLES times."""
        log = self.folder / "ncu.csv"
        pattern = "|".join(name.replace("-", "_") for name in names)
        count = NCU_SAMPLES * len(names)
        # The shell shows the log, where ncu's errors go too, if it fails.
        show_failure = ["sh", "-c", '"$@" || { cat "$0" >&2; exit 1; }', str(log)]
        run([*show_failure, tool("ncu"), "--clock-control", "none", "--log-file", log, "--csv",
             "--print-units", "base", "--metrics", "gpu__time_duration.sum",
             "--kernel-name", f"regex:{pattern}", "--launch-count", str(count), *command])
        text = log.read_text()
        rows = list(csv.DictReader(line for line in text.splitlines() if line.startswith('"')))
        if len(rows) != count or any(r["Metric Unit"] not in ("ns", "nsecond") for r in rows):
            sys.exit(f"error: expected {count} durations in nanoseconds from ncu:\n{text}")
        seconds = [1e-9 * float(row["Metric Value"].replace(",", "")) for row in rows]
        return [statistics.median(seconds[i:i + NCU_SAMPLES]) for i in range(0, count, NCU_SAMPLES)]

    def compare_with_ncu(self, medians: dict[Kernel, float]) -> None:
        """Takes all kernels at their small size; ncu is slow to start, so only two at the full."""
        ranked = sorted(medians, key=medians.__getitem__)
        cases = [(k, k.small, self.bench(k.name, k.launch(k.small), FUSED)) for k in medians]
        cases += [(k, k.full, medians[k]) for k in medians if k in (ranked[0], ranked[-1])]

        print_heading("Our timer, microseconds", "bench", "ncu")
        durations, errors = [], []
        for kernel, size, median in cases:
            arguments = self.arguments(kernel.name, kernel.launch(size), FUSED)
            [duration] = self.profile([self.runner, "bench", *arguments], [kernel.name])
            print_row(f"{kernel.name} {size}", 1e6 * median, 1e6 * duration)
            durations.append(duration)
            errors.append(abs(median / duration - 1))
        print_ratio("worst difference", max(errors), 0.05)

        jobs = [self.job(kernel.name, kernel.launch(size), 0)
                for kernel, size, _ in cases for _ in range(NCU_SAMPLES)]
        names = [kernel.name for kernel, _, _ in cases]
        peers = self.profile([self.peer_binary(FUSED), *jobs], names)
        print_heading("Fused, by ncu, microseconds", "runner", "nvcc")
        for (kernel, size, _), ours, theirs in zip(cases, durations, peers):
            print_row(f"{kernel.name} {size}", 1e6 * ours, 1e6 * theirs, 1.1)


def write_sass(binary: Path, sass: Path) -> None:
    with sass.open("w") as file:
        subprocess.run([tool("cuobjdump"), "--dump-sass", binary], stdout=file, check=True)


def disassemble(ptx: Path) -> None:
    """Writes SASS beside `ptx`. It is the toolkit's, which the driver's may differ from."""
    architecture = ptx.read_text().split(".target", 1)[1].split()[0].rstrip(",")
    cubin = ptx.with_suffix(".cubin")
    run([tool("ptxas"), f"-arch={architecture}", ptx, "-o", cubin])
    write_sass(cubin, ptx.with_suffix(".sass"))


def parse_options() -> tuple[argparse.Namespace, list[Kernel]]:
    names = [kernel.name for kernel in KERNELS]
    parser = argument_parser(__doc__)
    parser.set_defaults(runs=3)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help=", ".join(names))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep our PTX, and all SASS")
    parser.add_argument("--ncu", action="store_true", help="also compare with Nsight Compute")
    options = parser.parse_args()
    for name in set(options.kernels) - set(names):
        parser.error(f"there is no kernel named {name}; choose from {', '.join(names)}")
    return options, [k for k in KERNELS if k.name in (options.kernels or names)]


def main() -> None:
    options, kernels = parse_options()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    launches = [kernel.launch(kernel.full) for kernel in kernels]
    launches += [kernel.launch(kernel.small) for kernel in kernels if options.ncu]
    with tempfile.TemporaryDirectory() as temporary:
        benchmark = Benchmark(options.runner, options.runs, Path(temporary), options.keep)
        benchmark.prepare(launches)
        medians = {mode: benchmark.compare_all(kernels, mode) for mode in MODES}
        if options.keep:
            with ThreadPoolExecutor() as pool:
                list(pool.map(disassemble, options.keep.glob("*/*.ptx")))
        if options.ncu:
            benchmark.compare_with_ncu(medians[FUSED])


if __name__ == "__main__":
    main()
