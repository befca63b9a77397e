// RUN: %opt %s --mlir-very-unsafe-disable-verifier-on-parsing --verify-each=false \
// RUN:   --check-arrivals --lower-kernel-functions | FileCheck %s

// CHECK-LABEL: func @together
// CHECK-NOT: atomic_rmw
// CHECK: gpu.all_reduce add {{.*}} uniform
gpu.func @together(%count: index, %value: f32) kernel {
  %c1 = arith.constant 1 : index
  %first = gpu.block_id x
  scf.for %i = %first to %count step %c1 {
    %0 = gpu.all_reduce add %value {} : (f32) -> f32
  }
  gpu.return
}

// CHECK-LABEL: func @apart
// CHECK: memref.atomic_rmw addi
// CHECK: call @__gpurunner_abort
// CHECK: gpu.all_reduce add
// CHECK-NOT: atomic_rmw
// CHECK: gpu.all_reduce mul
gpu.func @apart(%count: index, %value: f32) kernel {
  %c1 = arith.constant 1 : index
  %first = gpu.thread_id x
  scf.for %i = %first to %count step %c1 {
    %0 = gpu.all_reduce add %value {} : (f32) -> f32
    %1 = gpu.all_reduce mul %value uniform {} : (f32) -> f32
  }
  gpu.return
}
