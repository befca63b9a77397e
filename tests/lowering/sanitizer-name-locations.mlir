// RUN: %opt %s --sanitizer-name-locations --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s

func.func @names(%a: memref<f32>) {
  // CHECK: affine.load {{.*}} loc("affine.load"("source":1:2))
  %0 = affine.load %a[] : memref<f32> loc("source":1:2)
  // CHECK: linalg.fill {{.*}} loc("linalg.fill"("source":3:4))
  linalg.fill ins(%0 : f32) outs(%a : memref<f32>) loc("source":3:4)
  // CHECK: memref.store {{.*}} loc("source":5:6)
  memref.store %0, %a[] : memref<f32> loc("source":5:6)
  return
}
