// A load into LDS may be read after a wait that covers it, and by other waves after a barrier too.
// Three accesses are in flight: two gathers, and a plain load.

// DEFINE: %{run} = %runner %s --device cpu --sanitize --grid 1 --block 128 --input 128xf32=iota \
// DEFINE:   --input 128xf32 -D START=0
// RUN: %{run} -D SYNC='amdgpu.memory_counter_wait load(2)' -D OTHER=1
// RUN: %{run} -D SYNC='amdgpu.memory_counter_wait load(2) rocdl.s.barrier' -D OTHER=64
// RUN: %{run} -D SYNC=amdgpu.lds_barrier -D OTHER=64
// RUN: %{run} -D SYNC=gpu.barrier -D OTHER=64
// RUN: %exits 1 %{run} -D SYNC='amdgpu.memory_counter_wait load(3)' -D OTHER=0 | FileCheck %s
// RUN: %exits 1 %{run} -D SYNC='amdgpu.memory_counter_wait ds(0)' -D OTHER=0 | FileCheck %s
// RUN: %exits 1 %{run} -D SYNC=rocdl.s.barrier -D OTHER=64 | FileCheck %s
// RUN: %exits 1 %{run} -D SYNC='amdgpu.memory_counter_wait load(0)' -D OTHER=64 | FileCheck %s
// RUN: %exits 1 %{run} -D SYNC=gpu.barrier -D OTHER=0 -D START=1 | FileCheck %s --check-prefix=PAST

!Lds = memref<128xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @stage(%in: memref<128xf32>, %out: memref<128xf32>)
      workgroup(%first: !Lds, %second: !Lds) kernel {
    %t = gpu.thread_id x
    %base = affine.apply affine_map<(t) -> (t floordiv 64 * 64 + ${START})>(%t)
    // PAST: :[[@LINE+2]]:5: error: out of bounds: 'amdgpu.gather_to_lds' spans index [128]
    // CHECK-DAG: :[[@LINE+1]]:5: {{error: data race|note}}:
    amdgpu.gather_to_lds %in[%t], %first[%base] : f32, memref<128xf32>, !Lds
    amdgpu.gather_to_lds %in[%t], %second[%base] : f32, memref<128xf32>, !Lds
    %own = memref.load %in[%t] : memref<128xf32>
    ${SYNC}
    %distance = arith.constant ${OTHER} : index
    %other = arith.xori %t, %distance : index
    // CHECK-DAG: :[[@LINE+1]]:15: {{error: data race|error: uninitialized read|note}}:
    %staged = memref.load %first[%other] : !Lds
    %sum = arith.addf %own, %staged : f32
    memref.store %sum, %out[%t] : memref<128xf32>
    gpu.return
  }
}
