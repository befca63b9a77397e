"""Fails on an op of some dialects that the CPU device neither refuses nor is seen to run.

It runs the test programs that name such ops, and counts only those that pass and expect success.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runner", required=True)
parser.add_argument("--opt", required=True)
parser.add_argument("--dialects", nargs="+", required=True)
parser.add_argument("--programs", nargs="+", type=Path, required=True, help="folders")
options = parser.parse_args()

listing = subprocess.run([options.opt, "--cpu-list-hardware-ops", "-o", "/dev/null"], input="",
                         stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
for dialect in options.dialects:
    if not any(line.startswith(dialect + ".") for line in listing):
        sys.exit(f"no op of '{dialect}' is listed")
wanted = {line for line in listing
          if line.split(".")[0] in options.dialects and " is refused: " not in line}

uses = {}
for path in sorted(path for folder in options.programs for path in folder.rglob("*.mlir")):
    text = path.read_text()
    ops = wanted.intersection(re.findall(r"(?<![#!\w.])[a-z][\w.]+", re.sub("//.*", "", text)))
    if ops and "Inputs" not in path.parts and not re.search("// (EXIT|EXPECT-ERROR-LINE):", text):
        uses[str(path)] = ops

results = subprocess.run([options.runner, "test", "--device", "cpu", *uses],
                         stdout=subprocess.PIPE, text=True)
print(results.stdout)
for path in re.findall(r"^PASS: (.*?\.mlir)", results.stdout, re.MULTILINE):
    wanted -= uses[path]
for op in sorted(wanted):
    print(f"{op} is neither refused in RefusedOps.cpp nor run by a test program")
sys.exit(1 if wanted else results.returncode)
