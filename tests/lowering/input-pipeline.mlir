// RUN: %opt %s --input-pipeline \
// RUN:   | FileCheck %s --implicit-check-not='tensor<' --implicit-check-not=gpu.launch
// RUN: %opt %s --input-pipeline=map-to-gpu \
// RUN:   | FileCheck %s --check-prefix=MAPPED --implicit-check-not=linalg.

// The caller's tensor keeps its value, and the sum's buffer is freed after its last use.
// CHECK-LABEL: func @main(%arg0: memref<64xf32>
// CHECK: %[[SUM:.*]] = memref.alloc()
// CHECK: linalg.add ins(%arg0, %arg0 : {{.*}}) outs(%[[SUM]] :
// CHECK: memref.load %[[SUM]]
// CHECK-NEXT: memref.dealloc %[[SUM]]
// MAPPED: gpu.launch
// MAPPED: arith.addf
// MAPPED: gpu.terminator
func.func @main(%a: tensor<64xf32>, %i: index) -> f32 {
  %sum = linalg.add ins(%a, %a : tensor<64xf32>, tensor<64xf32>)
      outs(%a : tensor<64xf32>) -> tensor<64xf32>
  %x = tensor.extract %sum[%i] : tensor<64xf32>
  return %x : f32
}
