"""Writes programs that check AMD's instructions against NumPy, for `mlir-gpu-runner test`."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import amd_conversions
import amd_lanes
import amd_matrices
from cases import write_program

CASES_PER_PROGRAM = 16

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for module in amd_conversions, amd_lanes, amd_matrices:
    groups = defaultdict(list)
    for case in module.list_cases(np.random.default_rng(0)):
        # Divergence decides how a kernel is compiled, so it has programs of its own.
        groups[case.target + ("" if case.active is None else "-divergent")].append(case)
    for name, cases in groups.items():
        for n, first in enumerate(range(0, len(cases), CASES_PER_PROGRAM)):
            write_program(folder / f"{module.__name__}-{name}-{n}.mlir",
                          cases[first:first + CASES_PER_PROGRAM])
