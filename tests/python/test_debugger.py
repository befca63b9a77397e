"""GDB stops in the programs that Python compiles with debug information."""

import shutil
import subprocess
import sys

import pytest

from sources import ROOT

SCRIPT = f"""
import pathlib
import mlir_gpu_runner as mgr
for _ in range(2):
    program = mgr.compile(pathlib.Path({str(ROOT / "tests/cli/debug/Inputs/host.mlir")!r}),
                          device="cpu", line_info=True, opt_level=0)
    program["main"]()
    del program
"""


@pytest.mark.skipif(not shutil.which("gdb"), reason="it needs GDB")
def test_a_breakpoint_holds_in_a_program_that_follows_a_freed_one():
    commands = ["set breakpoint pending on", "break host.mlir:36", "run", "print second",
                "continue", "print second + 1", "continue"]
    session = subprocess.run(
        ["gdb", "-nx", "-batch", *(word for command in commands for word in ("-ex", command)),
         "--args", sys.executable, "-B", "-c", SCRIPT],
        text=True, capture_output=True, timeout=200)
    assert "$1 = 22\n" in session.stdout and "$2 = 23\n" in session.stdout, session
