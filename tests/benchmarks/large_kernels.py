#!/usr/bin/env python3
"""Measures how long large kernels take to compile for the CPU device: beside their PTX, and beside
a kernel of a tenth of the size.

Needs no GPU. Only a wrong result fails.
"""

import tempfile
from functools import partial
from pathlib import Path

from large_shapes import SHAPES, Kernel
from measure import Command, argument_parser, medians, print_heading, print_row, time_compiling

MODES = {"auto": [], "coroutines": ["--cpu-mode=coroutines"], "sanitize": ["--sanitize"],
         "unknown-block": []}
PTX_TARGET = 5
GROWTH_TARGET = 12


def write_commands(runner: str, folder: Path, name: str, size: int,
                   mode: str) -> tuple[Command, Command]:
    """Commands that run a kernel on the CPU and check its result, and that make its PTX."""
    kernel = Kernel()
    SHAPES[name][0](kernel, size)
    program, launch = kernel.save(folder / f"{name}-{size}", knows_block=mode != "unknown-block")
    return ([runner, program, *launch, *MODES[mode], "--device=cpu", "--no-cache"],
            [runner, "compile", program, "--target=h100", "--emit=ptx", "-o", folder / "ptx"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.set_defaults(runs=3)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=SHAPES, metavar="SHAPE",
                        help=f"some of: {', '.join(SHAPES)}")
    parser.add_argument("--mode", choices=MODES, default="auto", help="how the CPU runs them")
    options = parser.parse_args()
    print_heading("Compiling, ms", "CPU", "peer")
    for name in options.only:
        size = SHAPES[name][1]
        with tempfile.TemporaryDirectory() as folder:
            large, ptx = write_commands(options.runner, Path(folder), name, size, options.mode)
            small, _ = write_commands(options.runner, Path(folder), name, size // 10, options.mode)
            ours, peer, tenth = medians(
                options.runs, *(partial(time_compiling, one) for one in (large, ptx, small)))
        # The PTX has none of the sanitizer's checks.
        print_row(f"{size} {name}", ours, peer, None if options.mode == "sanitize" else PTX_TARGET)
        print_row("  to a tenth of it", ours, tenth, GROWTH_TARGET)


if __name__ == "__main__":
    main()
