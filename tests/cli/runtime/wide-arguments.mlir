// A parameter that is aligned to over 16 bytes is left to the driver to place, and so are those
// around it. The stand-in for CUDA refuses such a kernel's arguments in one buffer.

// RUN: %cuda %s | FileCheck %s
// RUN: %hip %s | FileCheck %s
// RUN: FileCheck %s --check-prefix=CALLS < calls
// CHECK: 42
// CALLS: arguments {{([0-9a-f]+ ){5}(00000003){8} 12 0{63}7 12$}}

// AMD's GPUs align an i128 to only 8 bytes.
// RUN: sed 's/i256/i128/g; s/vector<8xi32>/vector<4xi32>/g' %s > narrower.mlir
// RUN: %hip narrower.mlir && FileCheck %s --check-prefix=AMD < calls
// AMD: arguments {{.* 12 0{31}7 12$}}

!View = memref<?xi32, strided<[?], offset: ?>>

gpu.module @kernels {
  gpu.func @add_one(%0: !View, %1: vector<8xi32>, %2: i8, %3: i256, %4: i8) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %old = memref.load %0[%c0] : !View
    %new = arith.addi %old, %one : i32
    memref.store %new, %0[%c0] : !View
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i8 = arith.constant 0x12 : i8
  %i256 = arith.constant 7 : i256
  %vector = arith.constant dense<3> : vector<8xi32>
  %start = arith.constant 41 : i32
  %buffer = memref.alloc() : memref<1xi32>
  memref.store %start, %buffer[%c0] : memref<1xi32>
  %view = memref.cast %buffer : memref<1xi32> to !View
  gpu.launch_func @kernels::@add_one blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%view : !View, %vector : vector<8xi32>, %i8 : i8, %i256 : i256, %i8 : i8)
  %result = memref.load %buffer[%c0] : memref<1xi32>
  vector.print %result : i32
  return
}
