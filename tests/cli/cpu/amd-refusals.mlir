// An op that the target lacks, or that is malformed, is reported at its line.

// DEFINE: %{run} = %runner %s --device cpu --grid 1 --block 64
// DEFINE: %{mfma} = '%0 = rocdl.mfma.f32.16x16x4f32 %x, %x, %acc, %zero, %zero'
// RUN: %exits 3 %{run} -D OP='%0 = amdgpu.wmma 16x16x16 %v * %v + %v : !H, !H, !H' \
// RUN:   | FileCheck %s -DERROR="'amdgpu.wmma' needs gfx1100 or gfx1201, and the target is gfx942"
// RUN: %exits 3 %{run} -D OP=rocdl.s.barrier --target h100 \
// RUN:   | FileCheck %s -DERROR="'rocdl.s.barrier' is not supported on sm_90a"
// RUN: %exits 3 %{run} -D OP='rocdl.s.wait.tensorcnt 0' \
// RUN:   | FileCheck %s -DERROR="is not supported on the CPU device: it needs gfx1250"
// RUN: %exits 3 %{run} -D OP='rocdl.s.barrier.wait id = 1' --target gfx1201 \
// RUN:   | FileCheck %s -DERROR="only for the workgroup's barrier"
// RUN: %exits 2 %{run} -D OP='%0 = rocdl.update.dpp %x, %x with 0x130, 15, 15, true : f32' \
// RUN:   --target gfx1100 | FileCheck %s -DERROR="the target has no DPP control 0x130"
// RUN: %exits 2 %{run} -D OP=%{mfma}' : (f32, f32, !C, i32, i32) -> !C' \
// RUN:   | FileCheck %s -DERROR="needs 6 operands"
// RUN: %exits 2 %{run} -D OP=%{mfma}', %lane : (f32, f32, !C, i32, i32, i32) -> !C' \
// RUN:   | FileCheck %s -DERROR="needs a constant from 0 to 7 as operand #5"
// RUN: %exits 2 %{run} -D OP=%{mfma}', %zero : (f32, f32, !C, i32, i32, i32) -> f32' \
// RUN:   | FileCheck %s -DERROR="needs a result of type 'vector<4xf32>'"
// RUN: %exits 2 %{run} -D OP='%0 = rocdl.wmma.f16.16x16x16.f16 %v, %v, %v : (!H, !H, !H) -> !H' \
// RUN:   --target gfx1100 | FileCheck %s -DERROR="needs 256 bits as operand #0 on this target"
// RUN: %exits 2 %{run} -D OP='%0 = rocdl.cvt.f32.fp8 %lane[4] : f32' \
// RUN:   | FileCheck %s -DERROR="selects bits beyond the 32 of its word"
// RUN: %exits 1 %{run} --sanitize \
// RUN:   -D OP='scf.if %is_odd { %0 = amdgpu.mfma 16x16x4 %x * %x + %acc blgp = none : f32, f32, !C }' \
// RUN:   | FileCheck %s -DERROR="divergence: only 32 of the 64 threads that must reach this 'amdgpu.mfma'"
// RUN: %exits 1 %{run} --sanitize -D OP='scf.if %is_odd { amdgpu.lds_barrier }' \
// RUN:   | FileCheck %s -DERROR="threads that must reach this 'amdgpu.lds_barrier'"

!C = vector<4xf32>
!H = vector<8xf16>

gpu.module @kernels {
  gpu.func @kernel() kernel {
    %zero = arith.constant 0 : i32
    %x = arith.constant 1.0 : f32
    %acc = arith.constant dense<1.0> : !C
    %v = arith.constant dense<1.0> : !H
    %thread = gpu.thread_id x
    %lane = arith.index_cast %thread : index to i32
    %is_odd = arith.trunci %lane : i32 to i1
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}[[ERROR]]
    ${OP}
    gpu.return
  }
}
