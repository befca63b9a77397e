// RUN: %opt %s --launch-sparse-loops | FileCheck %s

func.func @loops(%a: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: arith.constant 65535
  // CHECK: gpu.launch
  // CHECK: scf.for %[[I:.*]] = %{{.*}} to %arg1 step
  // CHECK-NEXT: memref.store %[[I]], %arg0[%[[I]]]
  // CHECK: gpu.terminator
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    memref.store %i, %a[%i] : memref<?xindex>
  } {"Emitted from" = "linalg.generic"}
  // The program's own loop stays on the host.
  // CHECK-NOT: gpu.launch
  // CHECK: scf.parallel
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    memref.store %i, %a[%i] : memref<?xindex>
  }
  return
}
