// A kernel that may write to more than its memref arguments is not repeated, so the program's
// results are those of a plain run. One that only reads other memory is sampled as usual.

// RUN: %runner %s --device cpu > plain
// RUN: %runner bench %s --device cpu --hot > timed
// RUN: head -1 timed | diff plain -
// RUN: FileCheck %s < timed
// CHECK:      ( 61, 1, 1, 1 )
// CHECK:      global 1 1 60 {{.*}}%
// CHECK-NEXT: in_helper {{.*}} one sample
// CHECK-NEXT: pointer {{.*}} one sample
// CHECK-NEXT: integer {{.*}} one sample
// CHECK-NEXT: table {{.*}} one sample
// CHECK-NEXT: reads {{.*}}%

gpu.module @kernels {
  memref.global @count : memref<i32> = dense<0>

  func.func private @increment(%counter: memref<i32>) {
    %one = arith.constant 1 : i32
    memref.atomic_rmw addi %one, %counter[] : (i32, memref<i32>) -> i32
    return
  }

  func.func private @increment_count() {
    %count = memref.get_global @count : memref<i32>
    call @increment(%count) : (memref<i32>) -> ()
    return
  }

  gpu.func @global() kernel {
    %one = arith.constant 1 : i32
    %count = memref.get_global @count : memref<i32>
    memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  gpu.func @in_helper() kernel {
    func.call @increment_count() : () -> ()
    gpu.return
  }

  gpu.func @pointer(%pointer: !llvm.ptr) kernel {
    %one = arith.constant 1 : i32
    llvm.atomicrmw add %pointer, %one monotonic : !llvm.ptr, i32
    gpu.return
  }

  gpu.func @integer(%address: i64) kernel {
    %one = arith.constant 1 : i32
    %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
    %next = llvm.getelementptr %pointer[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.atomicrmw add %next, %one monotonic : !llvm.ptr, i32
    gpu.return
  }

  gpu.func @table(%table: memref<memref<i32>>) kernel {
    %counter = memref.load %table[] : memref<memref<i32>>
    func.call @increment(%counter) : (memref<i32>) -> ()
    gpu.return
  }

  gpu.func @reads(%out: memref<4xi32>, %pointer: !llvm.ptr, %table: memref<memref<i32>>) kernel {
    %c0 = arith.constant 0 : index
    %count = memref.get_global @count : memref<i32>
    %next = llvm.getelementptr %pointer[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %counter = memref.load %table[] : memref<memref<i32>>
    %a = memref.load %count[] : memref<i32>
    %b = llvm.load %pointer : !llvm.ptr -> i32
    %c = llvm.load %next : !llvm.ptr -> i32
    %d = memref.load %counter[] : memref<i32>
    %all = vector.from_elements %a, %b, %c, %d : vector<4xi32>
    vector.store %all, %out[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}

memref.global @pair : memref<2xi32> = dense<0>
memref.global @single : memref<i32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.get_global @pair : memref<2xi32>
  %index = memref.extract_aligned_pointer_as_index %pair : memref<2xi32> -> index
  %address = arith.index_cast %index : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %single = memref.get_global @single : memref<i32>
  %table = memref.alloc() : memref<memref<i32>>
  memref.store %single, %table[] : memref<memref<i32>>
  %out = memref.alloc() : memref<4xi32>

  affine.for %i = 0 to 60 {
    gpu.launch_func @kernels::@global blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  }
  gpu.launch_func @kernels::@in_helper blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  gpu.launch_func @kernels::@pointer blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%pointer : !llvm.ptr)
  gpu.launch_func @kernels::@integer blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%address : i64)
  gpu.launch_func @kernels::@table blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%table : memref<memref<i32>>)
  gpu.launch_func @kernels::@reads blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%out : memref<4xi32>, %pointer : !llvm.ptr, %table : memref<memref<i32>>)
  %all = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}
