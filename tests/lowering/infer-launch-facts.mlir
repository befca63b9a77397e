// RUN: %opt %s --mark-written-buffers --infer-launch-facts | sed s/-9223372036854775808/?/g | FileCheck %s

// There is a role and a constant for each lowered argument. A memref of rank 1 has five: two
// pointers, an offset, a size and a stride. The roles are 1 for a pointer that is only read, 2 for
// one that is written, and 3 for an extent.

!Buffer = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @new_buffers(%i: index, %from: !Buffer, %to: !Buffer) kernel {
      %0 = memref.load %from[%i] : !Buffer
      memref.store %0, %to[%i] : !Buffer
      gpu.return
    }
    gpu.func @same_buffer(%a: !Buffer, %b: !Buffer) kernel {
      gpu.return
    }
    gpu.func @two_launches(%i: index, %j: index, %a: !Buffer) kernel {
      gpu.return
    }
    gpu.func @weights(%a: memref<16xi32>, %b: memref<4x4xi32>) kernel {
      gpu.return
    }
    gpu.func @two_shapes(%a: memref<16xi32>, %b: memref<4x4xi32>) kernel {
      gpu.return
    }
    gpu.func @with_pointer(%pointer: !llvm.ptr, %a: !Buffer) kernel {
      gpu.return
    }
    gpu.func @unranked(%a: memref<*xi32>) kernel {
      gpu.return
    }
    gpu.func @never_launched(%a: !Buffer) kernel {
      gpu.return
    }
  }

  memref.global constant @ones : memref<16xi32> = dense<1>

  func.func @main(%n: index, %given: !Buffer, %pointer: !llvm.ptr, %any: memref<*xi32>) {
    %c3 = arith.constant 3 : index
    %c8 = arith.constant 8 : index
    %a = memref.alloc(%c8) : !Buffer
    %static = gpu.alloc () : memref<16xi32>
    %b = memref.cast %static : memref<16xi32> to !Buffer

    // CHECK-LABEL: gpu.func @new_buffers
    // CHECK-SAME: constants = array<i64: 3, ?, ?, 0, 8, 1, ?, ?, 0, 16, 1>
    // CHECK-SAME: proved = true
    // CHECK-SAME: roles = array<i8: 0, 0, 1, 3, 3, 3, 0, 2, 3, 3, 3>
    gpu.launch_func @kernels::@new_buffers blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%c3 : index, %a : !Buffer, %b : !Buffer)

    // CHECK-LABEL: gpu.func @same_buffer
    // CHECK-SAME: proved = false
    gpu.launch_func @kernels::@same_buffer blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%a : !Buffer, %a : !Buffer)

    // Only what holds at every launch is kept.
    // CHECK-LABEL: gpu.func @two_launches
    // CHECK-SAME: constants = array<i64: 3, ?, ?, ?, 0, ?, 1>
    // CHECK-SAME: proved = false
    gpu.launch_func @kernels::@two_launches blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%c3 : index, %c3 : index, %a : !Buffer)
    gpu.launch_func @kernels::@two_launches blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%c3 : index, %c8 : index, %given : !Buffer)

    // A constant is as good as an allocation, and a reshape as its source.
    // CHECK-LABEL: gpu.func @weights
    // CHECK-SAME: proved = true
    // CHECK-LABEL: gpu.func @two_shapes
    // CHECK-SAME: proved = false
    %ones = memref.get_global @ones : memref<16xi32>
    %square = memref.expand_shape %static [[0, 1]] output_shape [4, 4]
        : memref<16xi32> into memref<4x4xi32>
    gpu.launch_func @kernels::@weights blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%ones : memref<16xi32>, %square : memref<4x4xi32>)
    gpu.launch_func @kernels::@two_shapes blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%static : memref<16xi32>, %square : memref<4x4xi32>)

    // The pointer may lead into the buffer, which so counts as written.
    // CHECK-LABEL: gpu.func @with_pointer
    // CHECK-SAME: roles = array<i8: 0, 0, 2,
    gpu.launch_func @kernels::@with_pointer blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%pointer : !llvm.ptr, %a : !Buffer)

    // CHECK: gpu.func @unranked({{.*}}) kernel {
    // CHECK: gpu.func @never_launched({{.*}}) kernel {
    gpu.launch_func @kernels::@unranked blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%any : memref<*xi32>)
    return
  }
}
