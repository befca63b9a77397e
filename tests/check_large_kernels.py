#!/usr/bin/env python3
"""Checks against NumPy the kernels that the CPU device compiles in parts: each shape of
benchmarks/large_shapes.py, and random mixtures of them."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.large_shapes import SHAPES, Kernel, mixture

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runner", required=True, metavar="PATH")
parser.add_argument("--mixtures", type=int, default=6, metavar="N", help="how many seeds to try")
parser.add_argument("--unknown-block", action="store_true", help="give its size at run time")
parser.add_argument("options", nargs="*", help="for the runner, after --")
arguments = parser.parse_args()

# Calls of a long function make no large kernel.
cases = {name: (shape, size // 5, name != "long-calls") for name, (shape, size) in SHAPES.items()}
cases |= {f"mixture-{seed}": (mixture(seed + 1), 100, True) for seed in range(arguments.mixtures)}
failures = 0
with tempfile.TemporaryDirectory() as folder:
    for name, (shape, size, is_large) in cases.items():
        kernel = Kernel()
        shape(kernel, size)
        program, launch = kernel.save(Path(folder, name), not arguments.unknown_block)
        ended = subprocess.run([arguments.runner, program, *launch, "--device=cpu", "--no-cache",
                                "--timing", *arguments.options], capture_output=True, text=True)
        if ended.returncode != 0 or (", in parts" in ended.stderr) != is_large:
            failures += 1
            print(f"{name}:\n{ended.stderr}")
print(f"{len(cases) - failures} passed, {failures} failed")
sys.exit(failures > 0)
