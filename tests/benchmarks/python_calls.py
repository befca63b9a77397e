#!/usr/bin/env python3
"""Measures the Python package: importing, a cached compile, calls beside Triton's, and memory.

The package must be importable. The calls need PyTorch, Triton, g++ and an NVIDIA GPU, and are left
out with `--device cpu`. Only a wrong result fails.
"""

import ctypes
import resource
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path

import mlir_gpu_runner as mgr
from measure import argument_parser, build_peer, medians, print_heading, print_row, run

THREADS = 128
# Fewer than the driver queues, so that the host never waits for the GPU.
BATCH = 500
SOURCE = """
!V = memref<?xf32>
gpu.module @kernels {
  gpu.func @accumulate(%a: !V, %b: !V, %c: !V) kernel {
    %i = gpu.thread_id x
    %0 = memref.load %a[%i] : !V
    %1 = memref.load %b[%i] : !V
    %2 = memref.load %c[%i] : !V
    %3 = math.fma %0, %1, %2 : f32
    memref.store %3, %c[%i] : !V
    gpu.return
  }
}"""
HOST = SOURCE + """
func.func @host(%a: !V, %b: !V, %c: !V) {
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  gpu.launch_func @kernels::@accumulate blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1)
      args(%a : !V, %b : !V, %c : !V)
  return
}"""
MATRICES = (SOURCE.replace("?xf32", "?x?xf32, strided<[?, ?], offset: ?>")
            .replace("[%i]", "[%j, %i]")
            .replace("    %0 =", "    %j = gpu.block_id y\n    %0 ="))
START = """
import sys, time
start = time.perf_counter()
import mlir_gpu_runner as mgr
times = [time.perf_counter() - start]
if sys.argv[3] == "started":
    import ctypes
    cuda = ctypes.CDLL("libcuda.so.1")
    cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0)
start = time.perf_counter()
program = mgr.compile(sys.argv[1], device=sys.argv[2])
print(*times, time.perf_counter() - start, *program)
"""


def measure_start(device, runs):
    def step(number, driver):
        command = [sys.executable, "-c", START, SOURCE, device, driver]
        return lambda: 1e3 * float(run(command).expect("accumulate").words[number])

    print_heading("In a new process, ms", "package", "limit")
    importing, compiling = medians(runs, step(0, "new"), step(1, "new"))
    print_row("import", importing, 50, 1)
    print_row("cached compile", compiling, 20, 1)
    if device == "cuda":
        print_row("the same, with a context", *medians(runs, step(1, "started")), 20, 1)


def load_bare_launches(runner, tensors, folder):
    """Launches the same kernel with the same arguments, from C."""
    ptx = subprocess.run([runner, "compile", "-", "--emit", "ptx"], input=SOURCE.encode(),
                         stdout=subprocess.PIPE, check=True).stdout
    cuda, module, kernel = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
    assert cuda.cuModuleLoadData(ctypes.byref(module), ptx) == 0
    assert cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"accumulate") == 0
    words = [ctypes.c_int64(word) for one in tensors for word in (0, one.data_ptr(), 0, THREADS, 1)]
    pointers = (ctypes.c_void_p * len(words))(*map(ctypes.addressof, words))
    library = ctypes.CDLL(build_peer("BareLaunches.cpp", folder, "-shared", "-fPIC"))

    def launch(stream, keep=words):
        assert library.launchMany(cuda.cuLaunchKernel, kernel, THREADS, ctypes.c_void_p(stream),
                                  pointers, ctypes.c_long(BATCH)) == 0

    return launch


def measure_calls(runner, folder, runs):
    import torch
    import triton
    from triton_call import accumulate

    a, b, c = (torch.full((THREADS,), value, device="cuda") for value in (2.0, 3.0, 0.0))
    bare = load_bare_launches(runner, (a, b, c), folder)
    kernel, host, on_matrices = (mgr.compile(source, device="cuda")[name] for source, name in (
        (SOURCE, "accumulate"), (HOST, "host"), (MATRICES, "accumulate")))
    d, e, f = a[None], b[None], c[None]

    def call_kernel():
        for _ in range(BATCH):
            kernel(a, b, c, grid=1, block=THREADS)

    def call_host():
        for _ in range(BATCH):
            host(a, b, c)

    def call_on_matrices():
        for _ in range(BATCH):
            on_matrices(d, e, f, grid=(1, 1), block=(THREADS, 1))

    def call_triton():
        for _ in range(BATCH):
            accumulate[(1,)](a, b, c)

    def timed(batch):
        def measure():
            c.zero_(), torch.cuda.synchronize()
            start = time.perf_counter()
            batch()
            seconds = time.perf_counter() - start
            if not (c == 6 * BATCH).all():
                sys.exit(f"error: {batch.__name__} has a wrong result")
            return 1e6 * seconds / BATCH
        return measure

    print(f"\n{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, "
          f"Triton {triton.__version__}")
    for title, stream in ("default", torch.cuda.default_stream()), ("another", torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            *ours, peer, floor = medians(20 * runs, *map(timed, (
                call_kernel, call_host, call_on_matrices, call_triton,
                lambda: bare(stream.cuda_stream))))
        for other, name, target in (peer, "Triton", 0.4), (floor + 1, "bare + 1", 1):
            print_heading(f"A call, {title} stream, us", "package", name)
            for label, one in zip(("kernel", "host function", "kernel on matrices"), ours):
                print_row(label, one, other, target)
    return a, b, c


def measure_memory(device, arrays):
    kernel = mgr.compile(SOURCE, device=device)["accumulate"]
    print("\nResident memory, KiB")
    for count in 10_000, 1_000_000:
        start = time.perf_counter()
        for _ in range(count):
            kernel(*arrays, block=THREADS)
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        print(f"after {count} calls of {1e6 * (time.perf_counter() - start) / count:.1f} us:",
              pages * resource.getpagesize() // 1024)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    options = parser.parse_args()
    measure_start(options.device, options.runs)
    arrays = [array("f", [0] * THREADS) for _ in range(3)]
    if options.device == "cuda":
        with tempfile.TemporaryDirectory() as folder:
            arrays = measure_calls(options.runner, Path(folder), options.runs)
    measure_memory(options.device, arrays)


if __name__ == "__main__":
    main()
