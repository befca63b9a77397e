"""What the benchmarks share: running programs, interleaving them, and printing the figures."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
# The one number that programs/start.mlir and its peers print: 1 + 2 + ... + 32.
START_RESULT = 528
KERNEL_STAGES = ("lower-kernels", "kernel-llvm", "kernel-code")

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """A process that succeeded. Programs print their result last, after any time they took."""

    command: str
    words: list[str]
    wall_seconds: float
    peak_mib: float

    @property
    def reported_seconds(self) -> float:
        return float(self.words[0])

    def expect(self, result: int | str) -> "Run":
        if self.words[-1:] != [str(result)]:
            sys.exit(f"error: `{self.command}` printed {self.words}; the result is {result}")
        return self


class Peer:
    """A program that stays up, to spare a start of CUDA, and answers each job with its seconds."""

    def __init__(self, command: Command) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def seconds(self, job: str) -> float:
        assert self.process.stdin and self.process.stdout
        print(job, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline() or sys.exit(f"error: the job `{job}` failed"))

    def close(self) -> None:
        self.process.communicate()


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--runner", required=True, metavar="PATH", help="the binary to measure")
    parser.add_argument("--runs", type=int, default=11, metavar="N", help="runs for each median")
    return parser


def run(command: Command, **variables: str) -> Run:
    """Runs `command` with `variables` added to the environment; a failure ends the benchmark."""
    shown = shlex.join(map(str, command))
    # The user's defaults, such as a resident process, would change what is measured.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("MLIR_GPU_RUNNER_")}
    start = time.perf_counter()
    try:
        process = subprocess.Popen(
            command, env=environment | variables, stdout=subprocess.PIPE, text=True
        )
    except OSError as error:
        sys.exit(f"error: cannot start {command[0]}: {error.strerror}")
    assert process.stdout
    with process.stdout:
        output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"error: `{shown}` ended with status {process.returncode}")
    return Run(shown, output.split(), seconds, usage.ru_maxrss / 1024)


def require_packages(*packages: str) -> None:
    def installed(package: str) -> bool:
        query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
        return subprocess.run(query, capture_output=True).stdout.startswith(b"installed")

    if missing := [package for package in packages if not installed(package)]:
        sys.exit(f"error: packages are missing; run: apt-get install {' '.join(missing)}")


def edited(name: str, folder: Path, replacements: dict[str, str]) -> Path:
    """Writes a copy of a program, with the replacements made in order."""
    text = (PROGRAMS / f"{name}.mlir").read_text()
    for old, new in replacements.items():
        if old not in text:
            sys.exit(f"error: {name}.mlir does not contain `{old}`")
        text = text.replace(old, new)
    path = folder / f"{name}.mlir"
    path.write_text(text)
    return path


def run_launches(runner: Command, count: int) -> Run:
    """Runs a loop of so many launches, which reports the seconds for each."""
    command = [*runner, PROGRAMS / "launches.mlir", "-e", f"launch_{count}"]
    return run(command).expect(sum_after_launches(count))


def sum_after_launches(count: int) -> int:
    """What programs/launches.mlir and BareDriver.cpp print. Both launch 1,000 times to warm up."""
    return START_RESULT * (1000 + count)


def time_kernels(runner: Command, report: Path) -> float:
    """The seconds that `bench` finds for all the kernels of a command line."""
    run([runner[0], "bench", *runner[1:], "--json", report])
    return sum(float(one["median_seconds"]) for one in json.loads(report.read_text())["results"])


def time_compiling(command: Command) -> float:
    """The milliseconds of the stages that compile the kernels."""
    ended = subprocess.run([*command, "--timing"], capture_output=True, text=True)
    if ended.returncode != 0:
        sys.exit(f"error: `{shlex.join(map(str, command))}` failed:\n{ended.stderr}")
    stages = ended.stderr.split()
    return sum(float(stages[stages.index(stage) + 1]) for stage in KERNEL_STAGES)


def time_loading(command: Command, folder: Path) -> float:
    """The seconds of a run's `load` stage: for new PTX, that is the driver's JIT."""
    trace = folder / "trace.json"
    run([*command, "--profile", trace])
    events = json.loads(trace.read_text())["traceEvents"]
    return 1e-6 * sum(float(event["dur"]) for event in events if event["name"] == "load")


def build_peer(source: str, folder: Path, *flags: str) -> Path:
    binary = folder / Path(source).stem
    run(["g++", "-std=c++20", "-O2", "-Wall", "-Wextra", HERE / source, "-o", binary, *flags])
    return binary


def medians(runs: int, *measurements: Callable[[], float]) -> list[float]:
    """Takes the measurements in turn, so that drift in the machine affects all alike.

    One more round comes first, to fill the caches, and is not counted.
    """
    rounds = [[measure() for measure in measurements] for _ in range(runs + 1)]
    return [statistics.median(samples) for samples in zip(*rounds[1:])]


def print_heading(title: str, ours: str, peer: str) -> None:
    print(f"\n{title:<28}{ours:>12}{peer:>12}{'ratio':>8}{'target':>8}")


def print_ratio(label: str, ratio: float, target: float | None, figures: str = "") -> None:
    verdict = "" if target is None else f"{target:8.3f}  {'met' if ratio <= target else 'MISSED'}"
    print(f"{label:<28}{figures:>24}{ratio:8.3f}{verdict}", flush=True)


def print_row(label: str, ours: float, peer: float, target: float | None = None) -> None:
    print_ratio(label, ours / peer, target, f"{ours:12.2f}{peer:12.2f}")
