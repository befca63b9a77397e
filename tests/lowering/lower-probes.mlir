// RUN: %opt %s --lower-probes | FileCheck %s

// CHECK: llvm.mlir.global {{.*}}("line 7: %%x = %g\0A\00")
// CHECK-LABEL: func @host
func.func @host(%x: f16) {
  // CHECK: arith.extf %{{.*}} : f16 to f64
  // CHECK: call @__gpurunner_probe(%{{.*}}, %{{.*}}, %c1_i64{{.*}})
  gpu.printf "%%x = %g\n" {gpurunner.probe = array<i64: 7, 0, 0, 0, 0, 0, 0>}, %x : f16
  return
}

gpu.module @kernels {
  // CHECK-LABEL: func @kernel
  gpu.func @kernel(%x: f16) kernel {
    // CHECK:     %[[CHOSEN:.*]] = arith.cmpi eq, %thread_id_y, %c5
    // CHECK-NOT: arith.cmpi
    // CHECK:     scf.if %[[CHOSEN]]
    // CHECK-NEXT:  gpu.printf "\7Fprobe:line 9, thread [%u,%u,%u] of block [%u,%u,%u]: %%x = %g\0A", %thread_id_x,
    gpu.printf "%%x = %g\n" {gpurunner.probe = array<i64: 9, -1, -1, -1, -1, 5, -1>}, %x : f16
    // CHECK: gpu.printf "plain"
    gpu.printf "plain"
    gpu.return
  }
}
