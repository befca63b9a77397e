// Nothing lowers an atomic multiplication. It should become a loop of compare-and-swaps.

// RUN: mlir-opt %s --memref-expand --convert-to-llvm | FileCheck %s

func.func @scale(%integer: memref<i32>, %n: i32, %float: memref<f32>, %x: f32) {
  // CHECK: memref.atomic_rmw muli
  memref.atomic_rmw muli %n, %integer[] : (i32, memref<i32>) -> i32
  // CHECK: memref.atomic_rmw mulf
  memref.atomic_rmw mulf %x, %float[] : (f32, memref<f32>) -> f32
  return
}
