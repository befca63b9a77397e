// Large launches are sampled. The other blocks are left out only if nothing could tell.

// RUN: analyze() { %runner analyze %s --device cpu "$@"; }
// RUN: count() { analyze "$@" --json - 2> printed | %python %inputs/list_counts.py; }

// The last block, which is half empty, counts for itself, so these counts are exact.
// RUN: count -e last | FileCheck %s --check-prefixes=FILL,LAST
// RUN: analyze -e last | FileCheck %s --check-prefix=ENDED --implicit-check-not=after
// ENDED: before
// ENDED: Sampled [[#]] of its 8192 blocks
// ENDED: did not run, so the program was ended at its last launch

// The host reads the result before another launch.
// RUN: analyze -e observed | FileCheck %s --check-prefix=OBSERVED
// OBSERVED: {{^}}1{{$}}
// OBSERVED: Sampled

// A kernel takes its addresses from an earlier one: each lane reads a sector of its own.
// RUN: count -e gathered | FileCheck %s --check-prefix=GATHER

// A loop has no last launch, and its results are printed.
// RUN: analyze -e looped | FileCheck %s --check-prefix=LOOPED --implicit-check-not='did not run'
// LOOPED: {{^}}1{{$}}
// LOOPED: 3 launches

// Results that are asked for are whole.
// RUN: analyze --kernel fill --grid 8192 --block 256 --input 0 --expect arg0:1 | grep Sampled

// A bound is no use on a sample.
// RUN: count -e last --max global=1x | grep 'all of 8192 blocks'
// RUN: analyze --kernel rare --grid 8192 --block 256 | FileCheck %s --check-prefix=RARE
// RUN: count --kernel rare --grid 8192 --block 256 --all-blocks | grep 'global: 8 256 32'

// Blocks that take tickets are not independent, but those that only update a maximum are.
// RUN: count --kernel greatest --grid 4096 --block 256 | grep 'some of 4096 blocks'
// RUN: count --kernel tickets --grid 2048 --block 256 | grep 'all of 2048 blocks'

!Data = memref<2097024xf32>
!Places = memref<2097024xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%data: !Data) kernel {
      %one = arith.constant 1.0 : f32
      %size = arith.constant 2097024 : index
      %i = gpu.global_id x
      %inside = arith.cmpi ult, %i, %size : index
      scf.if %inside {
        // FILL: line [[#@LINE+1]] global: 65532 262128 262128
        memref.store %one, %data[%i] : !Data
      }
      gpu.return
    }

    gpu.func @spread(%places: !Places) kernel {
      %i = gpu.global_id x
      %place = affine.apply affine_map<(i) -> (i mod 32 * 8)>(%i)
      %narrow = arith.index_cast %place : index to i32
      memref.store %narrow, %places[%i] : !Places
      gpu.return
    }

    gpu.func @gather(%places: !Places, %from: !Data, %to: !Data) kernel {
      %i = gpu.global_id x
      %narrow = memref.load %places[%i] : !Places
      %place = arith.index_cast %narrow : i32 to index
      // GATHER: line [[#@LINE+1]] global: 64000 2048000 256000
      %value = memref.load %from[%place] : !Data
      memref.store %value, %to[%i] : !Data
      gpu.return
    }

    gpu.func @rare(%data: !Data) kernel {
      %one = arith.constant 1.0 : f32
      %chosen = arith.constant 4000 : index
      %block = gpu.block_id x
      %is_chosen = arith.cmpi eq, %block, %chosen : index
      scf.if %is_chosen {
        %thread = gpu.thread_id x
        %i = affine.apply affine_map<(t) -> (t * 8)>(%thread)
        // RARE: No block of the sample made the accesses at line [[#@LINE+2]];
        // RARE: Every line is at its ideal in the sample.
        memref.store %one, %data[%i] : !Data
      }
      gpu.return
    }

    gpu.func @greatest(%data: !Data, %most: memref<f32>) kernel {
      %i = gpu.global_id x
      %value = memref.load %data[%i] : !Data
      %old = memref.atomic_rmw maximumf %value, %most[] : (f32, memref<f32>) -> f32
      gpu.return
    }

    gpu.func @tickets(%next: memref<i32>, %tickets: !Places) kernel {
      %one = arith.constant 1 : i32
      %i = gpu.global_id x
      %ticket = memref.atomic_rmw addi %one, %next[] : (i32, memref<i32>) -> i32
      memref.store %ticket, %tickets[%i] : !Places
      gpu.return
    }
  }

  func.func @launch(%data: !Data) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c8192 = arith.constant 8192 : index
    gpu.launch_func @kernels::@fill blocks in (%c8192, %c1, %c1) threads in (%c256, %c1, %c1)
      args(%data : !Data)
    return
  }

  func.func @print_least(%data: !Data) {
    %start = arith.constant 2.0 : f32
    %least = affine.for %i = 0 to 2097024 iter_args(%so_far = %start) -> f32 {
      %value = memref.load %data[%i] : !Data
      %next = arith.minimumf %so_far, %value : f32
      affine.yield %next : f32
    }
    vector.print %least : f32
    return
  }

  // LAST: kernel fill sm_90a: launches 1, some of 8192 blocks, bytes 8388096, operations 0
  func.func @last() {
    %data = memref.alloc() : !Data
    vector.print str "before\n"
    call @launch(%data) : (!Data) -> ()
    vector.print str "after\n"
    call @print_least(%data) : (!Data) -> ()
    return
  }

  func.func @observed() {
    %data = memref.alloc() : !Data
    call @launch(%data) : (!Data) -> ()
    call @print_least(%data) : (!Data) -> ()
    call @launch(%data) : (!Data) -> ()
    return
  }

  func.func @looped() {
    %data = memref.alloc() : !Data
    affine.for %trip = 0 to 3 {
      func.call @launch(%data) : (!Data) -> ()
    }
    call @print_least(%data) : (!Data) -> ()
    return
  }

  func.func @gathered() {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c8000 = arith.constant 8000 : index
    %places = memref.alloc() : !Places
    %from = memref.alloc() : !Data
    %to = memref.alloc() : !Data
    gpu.launch_func @kernels::@spread blocks in (%c8000, %c1, %c1) threads in (%c256, %c1, %c1)
      args(%places : !Places)
    gpu.launch_func @kernels::@gather blocks in (%c8000, %c1, %c1) threads in (%c256, %c1, %c1)
      args(%places : !Places, %from : !Data, %to : !Data)
    return
  }
}
