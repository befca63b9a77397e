// MLIR's own options show our passes, even for a program that is in the cache.

// RUN: %runner --device cpu %s
// RUN: %runner --device cpu %s --mlir-print-ir-before=place-waits \
// RUN:   --mlir-print-ir-after=expand-messages,lower-affine 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: IR Dump Before PlaceWaits (place-waits)
// NAMED-NOT: IR Dump Before
// NAMED: IR Dump After LowerAffinePass (lower-affine)
// NAMED: IR Dump After ExpandMessages (expand-messages)
// NAMED: call @__gpurunner_post

// RUN: %runner --device cpu %s --mlir-print-ir-after-all --mlir-print-ir-after-change 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not=expand-gathers
// CHANGED: (gpu-kernel-outlining)
// CHANGED: (cpu-lower-to-hooks)

// RUN: %runner compile %s --target gfx942 --emit hsaco -o out --mlir-print-ir-after-all \
// RUN:   --mlir-print-ir-tree-dir=tree
// RUN: grep -rl rocdl.workitem tree/2-kernels | grep lower-to-rocdl

// RUN: %runner --device cpu %s --mlir-timing 2>&1 | FileCheck %s --check-prefix=TIMING
// TIMING: Execution time report
// TIMING: prepare
// TIMING: lower-host
// TIMING: PlaceWaits
// TIMING: kernels
// TIMING: Total

// RUN: %exits 2 %runner %s --mlir-print-ir-after=no-such | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: there is no pass 'no-such'

// gpurunner-opt has the same pipelines.
// RUN: %opt %s --prepare-pipeline --host-pipeline | FileCheck %s --check-prefix=HOST
// HOST: llvm.call @gpurunnerLaunch(
// RUN: %opt %s --prepare-pipeline --kernel-pipeline=target=sm_90 | FileCheck %s --check-prefix=KERNEL
// KERNEL: nvvm.read.ptx.sreg.tid.x

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    gpu.printf "%d\n", %tx : index
    gpu.terminator
  }
  return
}
