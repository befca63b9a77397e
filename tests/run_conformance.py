#!/usr/bin/env python3
"""Runs the programs of a conformance manifest, and checks their output with FileCheck.

The manifest is a table of tab-separated columns: file, devices, flags, env, exit and note. Each
program runs as a user would run it: in a process of its own, with an empty cache.
"""

import argparse
import csv
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHOWN_LINES = 60


@dataclass
class Test:
    path: Path
    flags: list[str]
    status: int
    env: dict[str, str]
    cwd: Path


def read_manifest(manifest: Path, device: str, also: Sequence[str] = ()) -> Iterator[Test]:
    """Yields the rows that name `device`, or whose file starts with one of `also`."""
    folder = manifest.resolve().parent
    for row in csv.DictReader(manifest.read_text().splitlines(), delimiter="\t", restval=""):
        if device not in row["devices"].split() and not row["file"].startswith(tuple(also)):
            continue
        env = dict(pair.split("=", 1) for pair in shlex.split(row["env"]))
        yield Test(folder / row["file"], shlex.split(row["flags"]), int(row["exit"]), env, folder)


def find_fault(test: Test, status: int, output: str, filecheck: str) -> str | None:
    """Returns what is wrong with a finished run, if anything is."""
    if status != test.status:
        return f"exit status {status}, expected {test.status}"
    if re.search(r"\bCHECK(-[A-Z0-9-]+)?(\{LITERAL\})?:", test.path.read_text()):
        check = subprocess.run([filecheck, "--allow-empty", "--dump-input=never", test.path],
                               input=output, capture_output=True, text=True, errors="replace")
        if check.returncode != 0:
            return f"output does not match\n{check.stderr.rstrip()}"
    return None


def abridge(output: str) -> str:
    lines, half = output.splitlines(), SHOWN_LINES // 2
    if len(lines) > SHOWN_LINES:
        lines[half:-half] = [f"... {len(lines) - SHOWN_LINES} more lines ..."]
    return "".join(f"\n  | {line}" for line in lines)


def run(test: Test, options: argparse.Namespace) -> tuple[str, str | None]:
    """Returns the verdict and its reason."""
    command = [str(options.runner.absolute()), str(test.path), "--device", options.device,
               *test.flags, *options.arg]
    with tempfile.TemporaryDirectory(prefix="mlir-gpu-runner-test-") as cache:
        try:
            done = subprocess.run(
                command, cwd=test.cwd, timeout=options.timeout,
                env=os.environ | test.env | {"MLIR_GPU_RUNNER_CACHE_DIR": cache},
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if test.status else subprocess.PIPE)
            streams = done.stdout, done.stderr
            output = done.stdout.decode(errors="replace")
            fault = find_fault(test, done.returncode, output, options.filecheck)
        except subprocess.TimeoutExpired as expired:
            streams = expired.stdout or b"", expired.stderr or b""
            fault = f"still running after {options.timeout:g} s"
        except OSError as error:
            streams, fault = (b"", b""), str(error)
    if fault is None:
        return "PASS", None
    shown = "".join(abridge(stream.decode(errors="replace")) for stream in streams if stream)
    return "FAIL", f"{fault}\n  $ {shlex.join(command)}{shown}"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", type=Path, metavar="MANIFEST")
    parser.add_argument("--runner", type=Path, default=ROOT / "build/bin/mlir-gpu-runner")
    llvm = (ROOT / "cmake/llvm-version").read_text().strip()
    parser.add_argument("--filecheck", default=f"/usr/lib/llvm-{llvm}/bin/FileCheck")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("-j", type=int, default=os.cpu_count(), metavar="N", help="runs at a time")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each run")
    parser.add_argument("--arg", action="append", default=[], help="a flag for every run")
    parser.add_argument("--also", action="append", default=[], metavar="PREFIX",
                        help="run these files too, whatever devices they name")
    options = parser.parse_args()
    if not options.manifest.is_file():
        parser.error(f"{options.manifest} does not exist")
    return options


def main() -> int:
    options = parse_options()
    tests = list(read_manifest(options.manifest, options.device.partition(":")[0], options.also))

    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.j) as pool:
        for test, (verdict, reason) in zip(tests, pool.map(lambda t: run(t, options), tests)):
            counts[verdict] += 1
            print(f"{verdict} {test.path}" + (f": {reason}" if reason else ""), flush=True)
    print(f"{counts['PASS']} passed, {counts['FAIL']} failed")
    return 0 if counts["PASS"] and not counts["FAIL"] else 1


if __name__ == "__main__":
    sys.exit(main())
