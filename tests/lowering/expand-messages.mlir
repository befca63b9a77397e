// RUN: %opt %s --expand-messages --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: gpurunner.message_table = {{\[}}[0, "%d %u %f\0A", 0, 0], [0, "( %d, %d )\0A", 0, 0],
// CHECK-SAME: [1, "it holds", 0, 0]]
// CHECK-LABEL: func @kernel
// CHECK-SAME: (%[[I:[a-z0-9]+]]: i8, %[[X:[a-z0-9]+]]: f32,
func.func @kernel(%i: i8, %x: f32, %pair: vector<2xi32>, %holds: i1) {
  // CHECK: arith.extsi %[[I]] : i8 to i64
  // CHECK: arith.extui %[[I]] : i8 to i64
  // CHECK: arith.extf %[[X]] : f32 to f64
  // CHECK: call @__gpurunner_post(%c0_i32, %{{.*}}, %c3_i32)
  gpu.printf "%d %u %f\n", %i, %i, %x : i8, i8, f32
  // CHECK: call @__gpurunner_post(%c1_i32, %{{.*}}, %c2_i32)
  vector.print %pair : vector<2xi32>
  // CHECK: scf.if
  // CHECK: gpu.block_id x
  // CHECK: gpu.thread_id z
  // CHECK: call @__gpurunner_post(%c2_i32{{.*}}, %c6_i32)
  // CHECK-NEXT: call @__gpurunner_abort
  cf.assert %holds, "it holds"
  return
}

// -----

func.func @wrong_type(%x: f32) {
  // expected-error @+1 {{the format needs an integer, as for %d, as argument 1, but gets 'f32'}}
  gpu.printf "%d", %x : f32
  return
}
