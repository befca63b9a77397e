#!/usr/bin/env python3
"""Measures tensor-core kernels on the CPU device: the time to compile them beside the time to make
their PTX, and a wgmma product beside the naive one, plain and with --sanitize.

Only a wrong result or a finding fails.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measure import HERE, Command
from measure import argument_parser, medians, print_heading, print_row, run, time_compiling

EXAMPLES = HERE.parent.parent / "examples"


def define(**values: int) -> list[str]:
    return [f"-D{name}={value}" for name, value in values.items()]


def write_products(folder: Path, count: int) -> Path:
    """A kernel with a chain of so many mma.sync, each with a B of its own."""
    steps = "".join(f"""
    %i{i} = arith.constant {i} : index
    %b{i} = vector.load %b[%i{i}, %t, %i0, %i0] : !Bs, !B
    %c{i + 1} = nvgpu.mma.sync(%a0, %b{i}, %c{i}) {{mmaShape = [16, 8, 16]}} : (!A, !B, !C) -> !C"""
                    for i in range(count))
    path = folder / f"products-{count}.mlir"
    path.write_text(f"""
!A = vector<4x2xf16>
!B = vector<2x2xf16>
!C = vector<2x2xf32>
!Bs = memref<{count}x32x2x2xf16>
gpu.module @kernels {{
  gpu.func @chain(%a: memref<32x4x2xf16>, %b: !Bs, %c: memref<32x2x2xf32>) kernel {{
    %t = gpu.thread_id x
    %zero = arith.constant 0 : index
    %a0 = vector.load %a[%t, %zero, %zero] : memref<32x4x2xf16>, !A
    %c0 = arith.constant dense<0.0> : !C{steps}
    vector.store %c{count}, %c[%t, %zero, %zero] : memref<32x2x2xf32>, !C
    gpu.return
  }}
}}""")
    return path


def measure_compiling(runner: str, folder: Path, runs: int) -> None:
    product = define(M=256, N=256, K=512, STAGES=3)
    programs: dict[str, Command] = {
        "16 mma.sync": [write_products(folder, 16)],
        "256 mma.sync": [write_products(folder, 256)],
        "hopper-matmul": [EXAMPLES / "hopper-matmul.mlir", *product],
        "warp-specialized-matmul": [EXAMPLES / "warp-specialized-matmul.mlir", *product],
        "flash-attention": [EXAMPLES / "flash-attention.mlir", *define(HEADS=1, LENGTH=256)],
    }
    print_heading("Compiling kernels, ms", "CPU", "PTX")
    for name, program in programs.items():
        launch = ["--block=32"] if "mma.sync" in name else []
        for_cpu = [runner, *program, *launch, "--device=cpu", "--no-cache"]
        for_gpu = [runner, "compile", *program, "--target=h100", "--emit=ptx", "-o", folder / "ptx"]
        ours, peer = medians(runs, partial(time_compiling, for_cpu),
                             partial(time_compiling, for_gpu))
        print_row(name, ours, peer, 5)


def save_operands(folder: Path, size: int, factor: type, result: type) -> list[str]:
    """The options that give a product random operands, and check its result against NumPy's."""
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, size, size)).astype(np.float16)
    product = a.astype(np.float32) @ b.astype(np.float32)
    arrays = {"a": a.astype(factor), "b": b.astype(factor), "c": product.astype(result)}
    paths = {name: folder / f"{name}-{array.dtype}.npy" for name, array in arrays.items()}
    for name, array in arrays.items():
        np.save(paths[name], array)
    return [f"--input=@{paths['a']}", f"--input=@{paths['b']}", "--input=0",
            f"--expect=arg2:@{paths['c']}", "--atol=1e-2", "--rtol=2e-3"]


def time_kernel(command: Command, trace: Path) -> float:
    run([*command, "--profile", trace])
    events = json.loads(trace.read_text())["traceEvents"]
    return sum(float(event["dur"]) for event in events if event.get("cat") == "kernel") / 1e3


def measure_running(runner: str, folder: Path, size: int, runs: int) -> None:
    device: Command = [runner, "--device=cpu", "--cache-dir", folder / "cache"]
    naive = [*device, EXAMPLES / "matmul/naive.mlir", *define(N=size), "--block=16,16",
             f"--grid={size // 16},{size // 16}",
             *save_operands(folder, size, np.float32, np.float32)]
    trace = folder / "trace.json"
    for name, result in (("hopper-matmul", np.float32), ("warp-specialized-matmul", np.float16)):
        plain = [*device, EXAMPLES / f"{name}.mlir", *define(M=size, N=size, K=size, STAGES=3),
                 "-e", "matmul", *save_operands(folder, size, np.float16, result)]
        checked = [*plain, "--sanitize"]
        peer, ours, sanitized = medians(
            runs, *(partial(time_kernel, command, trace) for command in (naive, plain, checked)))
        print_heading(name, "this", "peer")
        print_row("wgmma to naive f32, ms", ours, peer, 5)
        print_row("--sanitize to plain, ms", sanitized, ours, 30)
        print_row("--sanitize to plain, MiB", run(checked).peak_mib, run(plain).peak_mib, 16)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.set_defaults(runs=5)
    parser.add_argument("--size", type=int, default=1024, metavar="N", help="a multiple of 256")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        measure_compiling(options.runner, Path(temporary), options.runs)
        measure_running(options.runner, Path(temporary), options.size, options.runs)


if __name__ == "__main__":
    main()
