// RUN: %opt %s --mark-written-buffers --infer-block-sizes --choose-kernel-versions=guarded-entry \
// RUN:   | FileCheck %s --implicit-check-not=gpurunner.only --check-prefixes=CHECK,GUARDED
// RUN: %opt %s --mark-written-buffers --infer-block-sizes --choose-kernel-versions \
// RUN:   | FileCheck %s --implicit-check-not=gpurunner.only

// Each kernel copies from its first buffer to its second. Those without a CHECK keep both versions.

!Buffer = memref<?xi32>
!Cube = memref<?x?x?xi32>

module attributes {gpu.container_module} {
  gpu.module @k {
    // GUARDED: gpu.func @inputs({{.*}}gpurunner.only_fast
    gpu.func @inputs(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    // CHECK: gpu.func @through_calls({{.*}}gpurunner.only_fast
    gpu.func @through_calls(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @aliased_by_a_call(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @escaped(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    // CHECK: gpu.func @double_buffered({{.*}}gpurunner.only_fast
    gpu.func @double_buffered(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @converging(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @lagging(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    // CHECK: gpu.func @in_place({{.*}}gpurunner.only_general
    gpu.func @in_place(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @sometimes_in_place(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    // GUARDED: gpu.func @sized_like_an_input({{.*}}gpurunner.only_fast
    gpu.func @sized_like_an_input(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @any_size(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @view(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @any_block(%from: !Buffer, %to: !Buffer) kernel {
      memref.copy %from, %to : !Buffer to !Buffer
      gpu.return
    }
    gpu.func @odd_elements(%buffer: memref<4xvector<3x2xf32>>) kernel {
      gpu.return
    }
    gpu.func @any_strides(%cube: !Cube) kernel {
      gpu.return
    }
  }

  func.func @through_calls(%a: !Buffer, %b: !Buffer) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@through_calls blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %b : !Buffer)
    return
  }

  func.func @aliased_by_a_call(%a: !Buffer, %b: !Buffer) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@aliased_by_a_call blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %b : !Buffer)
    return
  }

  func.func @escaped(%a: !Buffer, %b: !Buffer) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@escaped blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %b : !Buffer)
    return
  }

  func.func @main(%x: !Buffer, %y: !Buffer, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %a = memref.alloc(%c1) : !Buffer
    %b = gpu.alloc (%c1) : !Buffer
    gpu.launch_func @k::@inputs blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : !Buffer, %y : !Buffer)

    call @through_calls(%a, %b) : (!Buffer, !Buffer) -> ()
    call @through_calls(%b, %a) : (!Buffer, !Buffer) -> ()
    call @aliased_by_a_call(%a, %b) : (!Buffer, !Buffer) -> ()
    call @aliased_by_a_call(%a, %a) : (!Buffer, !Buffer) -> ()
    call @escaped(%a, %b) : (!Buffer, !Buffer) -> ()
    %address = func.constant @escaped : (!Buffer, !Buffer) -> ()

    scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (!Buffer, !Buffer) {
      gpu.launch_func @k::@double_buffered blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%p : !Buffer, %q : !Buffer)
      scf.yield %q, %p : !Buffer, !Buffer
    }
    scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (!Buffer, !Buffer) {
      gpu.launch_func @k::@converging blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%p : !Buffer, %q : !Buffer)
      scf.yield %q, %q : !Buffer, !Buffer
    }
    // %p and %q differ in each trip, but %last is the %q of the trip before, which is %p.
    scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b, %last = %b)
        -> (!Buffer, !Buffer, !Buffer) {
      gpu.launch_func @k::@lagging blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%p : !Buffer, %last : !Buffer)
      scf.yield %q, %p, %q : !Buffer, !Buffer, !Buffer
    }

    gpu.launch_func @k::@in_place blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%x : !Buffer, %x : !Buffer)
    gpu.launch_func @k::@sometimes_in_place blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %a : !Buffer)
    gpu.launch_func @k::@sometimes_in_place blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %b : !Buffer)

    %size = memref.dim %x, %c0 : !Buffer
    %like = gpu.alloc (%size) : !Buffer
    gpu.launch_func @k::@sized_like_an_input blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %like : !Buffer)
    %any = gpu.alloc (%n) : !Buffer
    gpu.launch_func @k::@any_size blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %any : !Buffer)
    %cube = gpu.alloc (%size, %size, %size) : !Cube
    gpu.launch_func @k::@any_strides blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%cube : !Cube)

    // Its address is a multiple of 24.
    %odd = memref.alloc() : memref<4xvector<3x2xf32>>
    gpu.launch_func @k::@odd_elements blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%odd : memref<4xvector<3x2xf32>>)

    %bytes = gpu.alloc () : memref<64xi8>
    %view = memref.view %bytes[%n][%c1] : memref<64xi8> to !Buffer
    gpu.launch_func @k::@view blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !Buffer, %view : !Buffer)
    gpu.launch_func @k::@any_block blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
        args(%a : !Buffer, %b : !Buffer)
    return
  }
}
