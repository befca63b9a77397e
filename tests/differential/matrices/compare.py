#!/usr/bin/env python3
"""Checks that the CPU device gives an H100's bits for each form of matrix instruction.

    compare.py --runner R gpu       against the Hopper GPU of this machine
    compare.py --runner R sample    against the results in hopper.txt
    compare.py --runner R record    prints a new hopper.txt, on a Hopper GPU

A line of hopper.txt has a form, a digest of all its results, and a few of those, evenly spaced.
A change to the operands or their layouts needs a new recording.
"""

import argparse
import hashlib
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from forms import FORMS
from kernels import KERNELS
from layouts import arrange
from operands import TYPES, draw_operands

SAMPLE = Path(__file__).with_name("hopper.txt")
SAMPLE_SEED, SAMPLE_RESULTS, SAMPLE_SHOWN = "sample", 2**16, 16
CPU, GPU = ["--device=cpu", "--target=h100"], ["--device=cuda"]


def compute(runner, form, seed, results, devices):
    """Returns at least `results` elements of D from each device, for the same operands."""
    kernel = KERNELS[form.op](form)
    blocks = -(-results // (form.m * form.n))
    operands = draw_operands(seed, form, blocks)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "kernel.mlir").write_text(kernel.write())
        command = [runner, "kernel.mlir", "--no-cache", f"--grid={blocks}",
                   f"--block={kernel.threads}", "--output=arg0:@d.npy",
                   f"--input={blocks * kernel.size('d')}xi8=85"]
        for name, data in zip(kernel.inputs, arrange(form, *operands)):
            np.save(folder / f"{name}.npy", data)
            command.append(f"--input=@{name}.npy")

        outputs = []
        for device in devices:
            subprocess.run(command + device, cwd=folder, check=True, capture_output=True, text=True)
            outputs.append(np.load(folder / "d.npy").view(f"<u{TYPES[form.d].width // 8}"))
        return outputs


def against_gpu(options, form):
    got, expected = compute(options.runner, form, options.seed, options.results, [CPU, GPU])
    wrong = np.flatnonzero(got != expected)
    shown = "".join(f"\n  [{i}] is {got[i]:x}, not {expected[i]:x}" for i in wrong[:4])
    return not len(wrong), f"{form}: {len(wrong)} of {len(got)} differ{shown}"


def summarize(runner, form, device):
    [results] = compute(runner, form, SAMPLE_SEED, SAMPLE_RESULTS, [device])
    shown = results[::len(results) // SAMPLE_SHOWN + 1]
    digest = hashlib.sha256(results.tobytes()).hexdigest()[:16]
    return " ".join([str(form), digest, *(f"{bits:x}" for bits in shown)])


def against_sample(options, form):
    recorded = {line.split()[0]: line for line in SAMPLE.read_text().splitlines()}
    got, expected = summarize(options.runner, form, CPU), recorded.get(str(form))
    if got == expected:
        return True, f"{form}: as recorded"
    return False, f"{form}: differs\n  got      {got}\n  expected {expected}"


def record(options, form):
    return True, summarize(options.runner, form, GPU)


MODES = {"gpu": against_gpu, "sample": against_sample, "record": record}


def attempt(options, form):
    try:
        return MODES[options.mode](options, form)
    except subprocess.CalledProcessError as error:
        return False, f"{form}: failed\n{error.stderr}"


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--runner", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--forms", default="", metavar="REGEX", help="default: all")
    parser.add_argument("--seed", default="0", help="for `gpu`")
    parser.add_argument("--results", type=int, default=2**20, help="of each form, for `gpu`")
    parser.add_argument("--jobs", type=int, help="default: one for each core")
    options = parser.parse_args()
    forms = [form for form in FORMS if re.search(options.forms, str(form))]
    if not forms:
        parser.error("no form matches")

    failures = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for passed, text in pool.map(partial(attempt, options), forms):
            print(text, flush=True)
            failures += not passed
    print(f"{failures} of {len(forms)} forms failed", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
