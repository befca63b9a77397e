// --print-line shows a line's values by their names, on stderr, on the host and on each device.

// DEFINE: %{lines} = $(grep -n '// [p]robe' %s | sed -E 's|^([0-9]+):.*// [p]robe|--print-line=\1|')
// RUN: set -f
// RUN: %runner %s --device cpu %{lines} > out 2> err && FileCheck %s --match-full-lines < err
// RUN: echo 3 | diff - out
// RUN: %runner %s --device cpu -O0 --cpu-mode coroutines --verify-each %{lines} 2>&1 > out | diff err -
// RUN: %runner %s --device cpu --sanitize %{lines} 2>&1 > out | diff err -
// RUN: %runner %s --device cpu --compare-with cpu %{lines} 2>&1 > out | diff err -
// RUN: env -u LD_LIBRARY_PATH %S/../../vulkan/validated %runner %s --device vulkan %{lines} \
// RUN:   2>&1 > out | FileCheck %s --match-full-lines
// RUN: %runner compile %s --emit exe --target cpu %{lines} -o program
// RUN: ./program 2>&1 > out | diff err -
// RUN: %runner compile %s --emit ptx --target sm_80 %{lines} -o kernels.ptx
// RUN: %runner compile %s --emit hsaco --target gfx942 %{lines} -o kernels.hsaco

// RUN: %runner %s --device cpu 2>&1 | diff - out
// RUN: %runner %s --device cpu --print-line 56:thread=3 2>&1 | grep "56:.*warning: .* no launch"

// A function that both the host and a kernel call.
func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32 // probe:block=1:thread=2,1
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %minus = arith.constant -4 : i32
  // CHECK: line 22: %sum = -8
  %eight = func.call @twice(%minus) : (i32) -> i32

  // CHECK-NEXT: line [[#@LINE+1]]: %tenth = 0.100000001
  %tenth = arith.constant 0.1 : f32 // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %double = 0.10000000149011612
  %double = arith.extf %tenth : f32 to f64 // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %tiny = 0.101562
  %tiny = arith.truncf %tenth : f32 to f8E4M3FN // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %wide = 0xfffffffffffffffffffffffffffffffc
  %wide = arith.extsi %minus : i32 to i128 // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %z = (1.5, -2)
  %z = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32> // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %long = [{{(7, ){255}7}}, ...]
  %long = arith.constant dense<7> : vector<300xi8> // probe
  // CHECK-NEXT: line [[#@LINE+1]]: %tensor = {{\[}}[1, 2], [3, 4]]
  %tensor = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi16> // probe
  %buffer = memref.alloc() : memref<4x8xf32>
  // CHECK-NEXT: line [[#@LINE+1]]: %view = {offset 10, sizes [2, 3], strides [8, 1]}
  %view = memref.subview %buffer[1, %c2] [2, 3] [1, 1] // probe
      : memref<4x8xf32> to memref<2x3xf32, strided<[8, 1], offset: ?>>

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c2, %sz = %c1) {
    %id = arith.index_cast %tx : index to i32
    // CHECK-NEXT: line 22, thread [2,1,0] of block [1,0,0]: %sum = 4
    %even = func.call @twice(%id) : (i32) -> i32
    %x = arith.sitofp %even : i32 to f32
    // CHECK-NEXT: line [[#@LINE+1]], thread [2,1,0] of block [1,0,0]: %low = -16, %high = -1
    %low, %high = arith.mulsi_extended %even, %minus : i32 // probe:thread=2,1:block=1
    // CHECK-NEXT: line [[#@LINE+3]], thread [2,1,0] of block [1,0,0]: %i = 0, %a = 4, %n = 2
    // CHECK-NEXT: line [[#@LINE+2]], thread [2,1,0] of block [1,0,0]: %i = 1, %a = 16, %n = 4
    // CHECK-NEXT: line [[#@LINE+1]], thread [2,1,0] of block [1,0,0]: %r#0 = 256, %r#1 = 8
    %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x, %n = %id) -> (f32, i32) { // probe:block=1:thread=2,1
      %square = arith.mulf %a, %a : f32
      %next = arith.addi %n, %n : i32
      gpu.barrier
      scf.yield %square, %next : f32, i32
    }
    %pair = vector.from_elements %x, %tenth : vector<2xf32>
    // CHECK-NEXT: line [[#@LINE+1]], thread [2,1,0] of block [1,0,0]: %halves = [4, 0.0999756]
    %halves = arith.truncf %pair : vector<2xf32> to vector<2xf16> // probe:block=1:thread=2,1
    // CHECK-NEXT: line [[#@LINE+1]], thread [2,1,0] of block [1,0,0]: %brain = [4, 0.100098]
    %brain = arith.truncf %pair : vector<2xf32> to vector<2xbf16> // probe:block=1:thread=2,1
    // CHECK-NEXT: line [[#@LINE+1]], thread [2,1,0] of block [1,0,0]: %bytes = [4, 0.09375]
    %bytes = arith.truncf %pair : vector<2xf32> to vector<2xf8E5M2> // probe:block=1:thread=2,1
    gpu.terminator
  }

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c2, %sz = %c1) {
    // CHECK-NEXT: line [[#@LINE+1]], thread [0,0,0] of block [0,0,0]: %first = 1
    %first = arith.cmpi eq, %tx, %c0 : index // probe
    gpu.barrier
    // CHECK-DAG: line [[#@LINE+3]], thread [0,1,0] of block [0,0,0]: %left = -1
    // CHECK-DAG: line [[#@LINE+2]], thread [1,1,0] of block [0,0,0]: %left = 0
    // CHECK-DAG: line [[#@LINE+1]], thread [2,1,0] of block [0,0,0]: %left = 1
    %left = arith.subi %tx, %ty : index // probe:block=*:thread=*,1
    gpu.terminator
  }
  // CHECK-NEXT: line [[#@LINE+2]]: %last = 3
  // CHECK-NOT: {{.}}
  %last = arith.addi %c1, %c2 : index // probe
  vector.print %last : index
  memref.dealloc %buffer : memref<4x8xf32>
  return
}
