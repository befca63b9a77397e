#!/usr/bin/env python3
"""Compares the wavefronts and sectors that `analyze` counts with those of Nsight Compute.

That needs a Hopper GPU whose counters may be read, unless --recorded names counts that --record
kept. It fails if a kernel's total is off by more than 5%, or if its worst line is another,
unless analysis_cases.py gives the reason.
"""

import argparse
import hashlib
import importlib
import json
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from analysis_cases import CASES, MISSES, Case
from measure import run

TOLERANCE = 0.05
# A recording holds only for the source that it was made of. So many must remain.
FEWEST_RECORDED = 20
EXECUTED = "inst_executed", "thread_inst_executed_true"
METRICS = {
    "workgroup": ("memory_l1_wavefronts_shared", "memory_l1_wavefronts_shared_ideal"),
    "global": ("memory_l2_theoretical_sectors_global",
               "memory_l2_theoretical_sectors_global_ideal"),
}
COLUMNS = [*EXECUTED, *METRICS["workgroup"], *METRICS["global"]]

# For each line with accesses of one kind: the actual count and the ideal. Nsight Compute's are
# followed by how many of those instructions were executed, by warps and by threads.
Lines = dict[int, list[int]]
# A case's "source", which is a digest; for each kind a list of [line, counts...]; and the lines
# that are "uncounted", since Nsight Compute shows nothing for a predicated `cp.async.cg`.
Record = dict[str, Any]


def digest(case: Case) -> str:
    return hashlib.sha256((case.source + case.options).encode()).hexdigest()[:12]


class Profiler:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.runner, self.folder = options.runner, folder
        self.reports: Path = options.keep or folder
        self.reports.mkdir(parents=True, exist_ok=True)
        if not options.nsight or not (options.nsight / "ncu").exists():
            sys.exit("error: found no Nsight Compute; give --nsight DIR, or --recorded FILE")
        self.ncu = options.nsight / "ncu"
        sys.path.append(str(options.nsight / "extras" / "python"))
        self.reader = importlib.import_module("ncu_report")

    def profile(self, case: Case) -> Path:
        report = self.reports / f"{case.name}.ncu-rep"
        run([self.ncu, "--clock-control", "none", "--section", "SourceCounters", "--section",
             "LaunchStats", "--section", "Occupancy", "--force-overwrite", "--export", report,
             self.runner, *case.arguments(self.folder), "--device", "cuda", "-g", "--no-cache"])
        return report

    def read(self, case: Case, report: Path) -> Record:
        """Sums the instructions' counts by line, and lists them beside the report."""
        [[kernel]] = self.reader.load_report(str(report))
        counts: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(COLUMNS, 0))
        for name in set(COLUMNS) & set(kernel.metric_names()):
            metric = kernel[name]
            for i in range(metric.num_instances()):
                counts[metric.correlation_ids().value(i)][name] = metric.value(i)

        listing = ["line executed  threads wavefronts  ideal  sectors    ideal"]
        kinds: dict[str, Lines] = {kind: {} for kind in METRICS}
        uncounted = set()
        for address, row in sorted(counts.items()):
            place = kernel.source_info(address)
            line = place.line() if place else 0
            figures = "".join(f"{row[name]:9}" for name in COLUMNS)
            sass = kernel.sass_by_pc(address)
            listing.append(f"{line:4}{figures} {sass}")
            if "LDGSTS" in sass and row[EXECUTED[1]] and not row[METRICS["global"][0]]:
                uncounted.add(line)
            for kind, names in METRICS.items():
                if row[names[0]]:
                    add(kinds[kind], line, [row[name] for name in (*names, *EXECUTED)])
        report.with_suffix(".txt").write_text("\n".join(listing) + "\n")
        rows = {kind: [[n, *lines[n]] for n in sorted(lines)] for kind, lines in kinds.items()}
        gaps = {"uncounted": sorted(uncounted)} if uncounted else {}
        return {"source": digest(case), "gpu": kernel["device__attribute_display_name"].value(),
                **rows, **gaps}

    def measure(self, cases: list[Case]) -> dict[str, Record]:
        # Nsight Compute takes the GPU in turns; only the starts overlap.
        with ThreadPoolExecutor(4) as pool:
            reports = list(pool.map(self.profile, cases))
        return {case.name: self.read(case, report) for case, report in zip(cases, reports)}


def add(lines: Lines, line: int, counts: list[int]) -> None:
    lines[line] = [a + b for a, b in zip(counts, lines.get(line, [0] * len(counts)))]


def write_records(records: dict[str, Record], path: Path) -> None:
    """Adds to the file's records, and writes one on each line."""
    records = (json.loads(path.read_text()) if path.exists() else {}) | records
    rows = [f'"{case.name}":' + json.dumps(records[case.name], separators=(",", ":"))
            for case in CASES if case.name in records]
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def analyze(runner: str, case: Case, folder: Path) -> dict[str, Lines]:
    printed = run([runner, "analyze", *case.arguments(folder), "--device", "cpu", "--target",
                   "sm_90a", "--no-cache", "--json", "-"])
    kinds: dict[str, Lines] = defaultdict(dict)
    for result in json.loads(" ".join(printed.words))["results"]:
        add(kinds[result["kind"]], result["line"], [result["actual"], result["ideal"]])
    return kinds


def worst_lines(lines: Lines) -> list[int]:
    """Those that are the furthest above their ideal; none, if no line is above it."""
    excess = {line: counts[0] - counts[1] for line, counts in lines.items()}
    return [line for line in sorted(lines) if 0 < excess[line] == max(excess.values())]


def compare(name: str, kind: str, ours: Lines, theirs: Lines, each_line: bool) -> bool:
    our_total, their_total = (sum(row[0] for row in lines.values()) for lines in (ours, theirs))
    if not our_total and not their_total:
        return True
    error = our_total / max(their_total, 1) - 1 if their_total else 1.0
    our_worst, their_worst = worst_lines(ours)[:1], worst_lines(theirs)
    same = our_worst[0] in their_worst if our_worst else not their_worst
    met = abs(error) <= TOLERANCE and same
    worst = [",".join(map(str, lines)) or "-" for lines in (our_worst, their_worst)]
    print(f"{name:<24}{kind:<10}{our_total:9}{their_total:9}{error:+8.1%}{worst[0]:>7} "
          f"{worst[1]:<12}{'met' if met else 'MISSED'}", flush=True)
    for line in sorted(ours.keys() | theirs.keys()) if each_line or not met else []:
        pairs = [lines.get(line, [0, 0])[:2] for lines in (ours, theirs)]
        if pairs[0] != pairs[1]:
            print("    line {}: {} (ideal {}), not {} ({})".format(line, *pairs[0], *pairs[1]))
    return met


def parse_options() -> argparse.Namespace:
    installed = max(Path("/opt/nvidia/nsight-compute").glob("20*"), default=None)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for the cases' names")
    parser.add_argument("--runner", required=True, metavar="PATH", help="the binary to check")
    parser.add_argument("--nsight", type=Path, default=installed, metavar="DIR",
                        help="the folder of Nsight Compute")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="keep its reports, and the SASS with each instruction's counts")
    parser.add_argument("--lines", action="store_true", help="show every line that differs")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--record", type=Path, metavar="FILE", help="only add its counts to FILE")
    mode.add_argument("--recorded", type=Path, metavar="FILE", help="take its counts from FILE")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    cases = [case for case in CASES if re.search(options.pattern, case.name)]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if options.recorded:
            records = json.loads(options.recorded.read_text())
        else:
            records = Profiler(options, folder).measure(cases)
        if options.record:
            return write_records(records, options.record)

        print(f"{'':<34}{'analyze':>9}{'ncu':>9}{'error':>8}  worst lines")
        verdicts = {}
        for case in cases:
            record = records.get(case.name, {})
            if record.get("source") != digest(case):
                print(f"{case.name:<24}skipped: its present source has not been recorded")
                continue
            ours = analyze(options.runner, case, folder)
            theirs = {kind: {line: row for line, *row in record[kind]} for kind in METRICS}
            for line in record.get("uncounted", []):
                print(f"{case.name:<24}leaves out line {line}, of which ncu counts only a part")
                for lines in *ours.values(), *theirs.values():
                    lines.pop(line, None)
            verdicts[case.name] = all([
                compare(case.name, kind, ours[kind], theirs[kind], options.lines)
                for kind in METRICS])
            if case.name in MISSES:
                print(f"{case.name:<24}is known to miss: {MISSES[case.name]}")
    print(f"{sum(verdicts.values())} of {len(verdicts)} kernels are within {TOLERANCE:.0%}, "
          "with the same worst line")
    if len(verdicts) < (1 if options.pattern else FEWEST_RECORDED):
        sys.exit("error: too few kernels were compared; check the pattern, or --record them again")
    sys.exit(0 if all(met or name in MISSES for name, met in verdicts.items()) else 1)


if __name__ == "__main__":
    main()
