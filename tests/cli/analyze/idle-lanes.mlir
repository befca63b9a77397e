// Idle lanes are blamed on the branch at which they parted from the others.

// RUN: %runner analyze %s --device cpu --kernel branches --block 64 --json - \
// RUN:   | %python %inputs/list_counts.py | FileCheck %s
// RUN: %runner analyze %s --device cpu --kernel trips --block 32 --json - \
// RUN:   | %python %inputs/list_counts.py | FileCheck %s --check-prefix=TRIPS
// RUN: %runner analyze %s --device cpu --kernel atomics --block 64 --json - \
// RUN:   | %python %inputs/list_counts.py | FileCheck %s --check-prefix=ATOMIC
// RUN: %runner analyze %s --device cpu --kernel retries --block 32 --input 0 --input 0 --json - \
// RUN:   | %python %inputs/list_counts.py | FileCheck %s --check-prefix=RETRIES
// RUN: %runner analyze %s --device cpu --kernel atomics --block 40 \
// RUN:   | FileCheck %s --check-prefix=TEXT

gpu.module @kernels {
  gpu.func @branches(%a: memref<64xindex>, %b: memref<64xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c32 = arith.constant 32 : index
    %thread = gpu.thread_id x
    %is_low = arith.cmpi ult, %thread, %c32 : index
    // A whole subgroup takes one side.
    // CHECK: line [[#@LINE+1]] divergence: [[#]] [[SLOTS:[0-9]+]] [[SLOTS]]{{$}}
    scf.if %is_low {
      memref.store %c3, %b[%thread] : memref<64xindex>
    }
    %low = arith.andi %thread, %c3 : index
    %is_fourth = arith.cmpi eq, %low, %c0 : index
    // CHECK: line [[#@LINE+2]] divergence: [[#]] [[#SOME:]]
    // CHECK-SAME: {{^}} [[#div(SOME,4)]] splits 2
    scf.if %is_fourth {
      // CHECK: line [[#@LINE+2]] divergence: 2 64 16
      // CHECK: line [[#@LINE+1]] global: 2 16 4
      memref.store %thread, %b[%thread] : memref<64xindex>
    }
    // The lanes have met again.
    // CHECK: line [[#@LINE+1]] global: 2 16 16
    memref.store %low, %a[%thread] : memref<64xindex>
    gpu.return
  }

  // Lane n makes n trips: 31 requests, with 496 lanes.
  gpu.func @trips(%sums: memref<32xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %two = arith.constant 2 : i32
    %thread = gpu.thread_id x
    %last = scf.while (%i = %c0) : (index) -> index {
      %more = arith.cmpi ult, %i, %thread : index
      scf.condition(%more) %i : index
    } do {
    ^body(%i: index):
      // TRIPS: line [[#@LINE+1]] atomic: [[#]] 496 [[#]]
      %old = memref.atomic_rmw addi %two, %sums[%c0] : (i32, memref<32xi32>) -> i32
      %next = arith.addi %i, %c1 : index
      scf.yield %next : index
    }
    // TRIPS: line [[#@LINE+1]] global: 1 4 4
    memref.store %two, %sums[%thread] : memref<32xi32>
    gpu.return
  }

  // NVIDIA has no such atomics, so they are loops, in which one lane at a word succeeds at a time.
  gpu.func @retries(%most: memref<f32>, %bytes: memref<32xi8>) kernel {
    %thread = gpu.thread_id x
    %byte = arith.index_cast %thread : index to i8
    %value = arith.uitofp %byte : i8 to f32
    %one = arith.constant 1 : i8
    // RETRIES: line [[#@LINE+1]] atomic: 31 497 31
    %old = memref.atomic_rmw maximumf %value, %most[] : (f32, memref<f32>) -> f32
    // RETRIES: line [[#@LINE+1]] atomic: 4 10 4
    %own = memref.atomic_rmw addi %one, %bytes[%thread] : (i8, memref<32xi8>) -> i8
    gpu.return
  }

  // TEXT-DAG: [[#@LINE+1]]:3: divergent branch: {{.*}} lane slots are idle
  gpu.func @atomics(%bins: memref<64xf32>) kernel {
    %one = arith.constant 1.0 : f32
    %thread = gpu.thread_id x
    %bin = affine.apply affine_map<(t) -> (t mod 4)>(%thread)
    // ATOMIC: line [[#@LINE+3]] atomic: 2 16 2
    // TEXT-DAG: [[#@LINE+2]]:12: contended atomic: 10 steps where 2 would do (5x)
    // TEXT-DAG: Give a block a multiple of 32 threads.
    %old = memref.atomic_rmw addf %one, %bins[%bin] : (f32, memref<64xf32>) -> f32
    // ATOMIC: line [[#@LINE+1]] atomic: 2 2 2
    %own = memref.atomic_rmw addf %one, %bins[%thread] : (f32, memref<64xf32>) -> f32
    gpu.return
  }
}
