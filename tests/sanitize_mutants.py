#!/usr/bin/env python3
"""Removes each barrier and bounds guard of correct programs in turn; --sanitize must notice.

In a file, a guard is a kernel's `scf.if` around a load or store, and its condition is made true.
A mutant that survives must still print what the original prints, without --sanitize.

In a generated kernel, a guard is the remainder that keeps an index in range. There the reference
evaluation tells what was needed, so a survivor is a miss, and a needless finding is a fault too.

A --pipeline is a file that needs all its synchronization, so there too a survivor is a miss. Each
wait, fence, barrier, arrival and commit goes, and each wait for groups leaves one more in flight.
"""

import argparse
import random
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().with_name("generator")))
from compare import positive, seed_range  # noqa: E402
from generate import generate  # noqa: E402
from lockstep import Shape  # noqa: E402
from tracing import TracingBuilder  # noqa: E402

FINDING = re.compile(r":\d+: error: (?!internal error)([a-z -]+):")
GUARDS_PER_KERNEL = 3

# What the name of a line's op, or of the function that it calls, contains. The first match counts.
SYNCHRONIZATION = {"fence": "fence", "wait": "wait", "commit": "commit", "arrival": "arrive",
                   "barrier": r"[._]barrier"}
GROUPS_IN_FLIGHT = re.compile(r"(waitGroup = |numGroups = |wait.group[a-z.]* )(\d+)")


@dataclass(frozen=True)
class Mutant:
    kind: str  # "guard", "loose wait", or a key of SYNCHRONIZATION
    line: int  # From 0.
    replacement: str
    needed: bool | None = None  # Where it is known.


@dataclass(frozen=True)
class Subject:
    name: str
    lines: list[str]
    mutants: list[Mutant]

    def text(self, mutant: Mutant | None = None) -> str:
        lines = list(self.lines)
        if mutant:
            lines[mutant.line] = mutant.replacement
        return "\n".join(lines)


# Files


def barrier_lines(lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines) if line.strip() == "gpu.barrier"]


def region(lines: list[str], first: int) -> range:
    """The lines of the op that starts at `first`, to the brace at its own indentation."""
    margin = lines[first].removesuffix(lines[first].lstrip())
    last = next(n for n in range(first + 1, len(lines)) if lines[n].startswith(margin + "}"))
    return range(first, last)


def file_subject(path: Path) -> Subject:
    lines = path.read_text().splitlines()
    mutants = [Mutant("barrier", n, "") for n in barrier_lines(lines)]
    kernels = [region(lines, n) for n, line in enumerate(lines)
               if re.match(r"\s*(%\S+ = )?gpu\.(launch|func)\s", line)]
    for n in (n for kernel in kernels for n in kernel):
        if re.fullmatch(r"\s*scf\.if %\S+ \{", lines[n]) and any(
                re.search(r"\.\w*(load|store|transfer_)", lines[m]) for m in region(lines, n)):
            mutants.append(Mutant("guard", n, "%always = arith.constant true scf.if %always {"))
    return Subject(str(path), lines, mutants)


def pipeline_subject(path: Path) -> Subject:
    lines = path.read_text().splitlines()
    mutants = []
    for n, line in enumerate(lines):
        # An op that has a result cannot go, and its line starts with that.
        if op := re.match(r"\s*(func\.call @\w+|\w+\.[\w.]+)", line):
            kinds = [kind for kind, name in SYNCHRONIZATION.items() if re.search(name, op[1])]
            mutants += [Mutant(kind, n, "", needed=True) for kind in kinds[:1]]
        looser = GROUPS_IN_FLIGHT.sub(lambda match: f"{match[1]}{int(match[2]) + 1}", line)
        if looser != line:
            mutants.append(Mutant("loose wait", n, looser, needed=True))
    return Subject(str(path), lines, mutants)


# Generated kernels


def generated_subject(seed: int, number: int) -> Subject:
    builders: list[TracingBuilder] = []

    def make_builder(grid: Shape, shape: Shape) -> TracingBuilder:
        builders.append(TracingBuilder(grid, shape))
        return builders[-1]

    with mock.patch("kernel.Builder", make_builder):
        lines = generate(seed, [number]).text.splitlines()
    [traced] = builders
    mutants = [Mutant("barrier", line, "", traced.needs_barrier(barrier))
               for barrier, line in enumerate(barrier_lines(lines))]

    # An index that changes but stays in bounds gives a wrong result and may be no finding.
    names = [name for name in traced.guards if name in traced.overrun or name not in traced.changed]
    for name in random.Random(seed).sample(names, min(len(names), GUARDS_PER_KERNEL)):
        line = next(n for n, text in enumerate(lines) if text.lstrip().startswith(f"{name} = "))
        unguarded = f"{name} = arith.index_castui {traced.guards[name]} : i32 to index"
        mutants.append(Mutant("guard", line, unguarded, name in traced.overrun))
    return Subject(f"generate.py --seed {seed} --only {number}", lines, mutants)


# Runs


class Outcome(NamedTuple):
    status: int | None  # None after the time limit.
    output: str
    errors: str


def run(options: argparse.Namespace, text: str, *flags: str) -> Outcome:
    own = shlex.split(" ".join(re.findall(r"^// ARGS:(.*)", text, re.M)))
    command = [options.runner, "--device", "cpu", "--no-cache", *own, *flags, *options.arg, "-"]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=options.timeout)
    except subprocess.TimeoutExpired:
        return Outcome(None, "", f"no result after {options.timeout} s")
    # Addresses vary from run to run, and so does the time that a benchmark prints first.
    output = re.sub(r"0x[0-9a-f]+", "", done.stdout)
    return Outcome(done.returncode, output.partition("\n")[2] if "@rtclock" in text else output,
                   done.stderr)


def judge(
    options: argparse.Namespace, subject: Subject, mutant: Mutant, output: str
) -> tuple[str, str]:
    """Returns "caught", "not needed" or "FAIL", and the reason. `output` is the original's."""
    text = subject.text(mutant)
    checked = run(options, text, "--sanitize")
    if checked.status == 1 and (finding := FINDING.search(checked.errors)):
        if mutant.needed is False:
            return "FAIL", f"it is not needed, and yet\n{checked.errors}"
        return "caught", finding[1]
    if checked.status != 0:
        return "FAIL", f"exit status {checked.status} with no finding\n{checked.errors}"
    if mutant.needed:
        return "FAIL", "it is needed, and there was no finding"
    if checked.output != output or run(options, text)[:2] != (0, output):
        return "FAIL", "the output changes, and there was no finding"
    return "not needed", "the output is the same" if mutant.needed is None else "by the reference"


def check(options: argparse.Namespace, subject: Subject) -> list[tuple[str, str, str]]:
    """Returns the kind, the verdict and a report for each mutant."""
    if not subject.mutants:
        return []
    original = run(options, subject.text(), "--sanitize")
    if original.status != 0:
        return [("original", "FAIL", f"{subject.name} is not clean\n{original.errors}")]
    results = []
    for mutant in subject.mutants:
        verdict, reason = judge(options, subject, mutant, original.output)
        place = f"{subject.name}, {mutant.kind} at line {mutant.line + 1}"
        results.append((mutant.kind, verdict, f"{place}: {reason}"))
    return results


def find_subjects(options: argparse.Namespace) -> Iterator[Subject]:
    for path in options.paths:
        yield from map(file_subject, sorted(path.rglob("*.mlir")) if path.is_dir() else [path])
    yield from map(pipeline_subject, options.pipeline)
    for seed in options.seeds:
        yield from (generated_subject(seed, number) for number in range(options.kernels))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("paths", type=Path, nargs="*", metavar="PATH", help="a program, or a folder of them")
    add("--runner", required=True, metavar="PATH", help="the binary to test")
    add("--pipeline", type=Path, action="append", default=[], metavar="FILE", help="see above")
    add("--seeds", type=seed_range, default=[], metavar="A:B", help="generate seeds A to B - 1")
    add("--kernels", type=positive, default=4, metavar="K", help="kernels for each seed")
    add("--arg", action="append", default=[], help="a flag for every run")
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for each run")
    add("-j", type=positive, default=1, metavar="N", dest="jobs", help="programs at a time")
    options = parser.parse_args()
    for path in options.paths + options.pipeline:
        if not path.exists():
            parser.error(f"{path} does not exist")

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(options.jobs) as pool:
        for results in pool.map(lambda subject: check(options, subject), find_subjects(options)):
            for kind, verdict, report in results:
                counts[kind][verdict] += 1
                print(f"{verdict}: {report}".rstrip(), flush=True)
    for kind, count in sorted(counts.items()):
        print(f"{kind}s: {count.total()} tried, {count['caught']} caught, "
              f"{count['not needed']} not needed, {count['FAIL']} failed")
    if not counts:
        print("found no barrier or guard to remove")
    return 0 if counts and not any(count["FAIL"] for count in counts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
