// RUN: %opt %s --lower-to-llvm --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// CHECK-LABEL: llvm.func @load
// CHECK: %[[ELEMENT:.*]] = llvm.load
// CHECK: %[[SUM:.*]] = llvm.fadd %[[ELEMENT]], %[[ELEMENT]]
// CHECK: llvm.return %[[SUM]]
func.func @load(%a: memref<?xf32>, %i: index) -> f32 {
  %0 = memref.load %a[%i] : memref<?xf32>
  %1 = arith.addf %0, %0 : f32
  return %1 : f32
}

// -----

// The error names the op, and not a cast near it.
func.func @thread_id(%i: index) -> index {
  %0 = arith.addi %i, %i : index
  // expected-error @+1 {{gpu.thread_id}}
  %1 = gpu.thread_id x
  %2 = arith.addi %0, %1 : index
  return %2 : index
}
