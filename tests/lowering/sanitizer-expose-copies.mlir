// RUN: %opt %s --sanitizer-expose-copies | FileCheck %s

// CHECK-LABEL: func @copies
func.func @copies(%from: memref<4xf32>, %to: memref<4xf32>, %wide: memref<4xf64>) {
  // CHECK-NEXT: memref.copy %arg0, %arg1
  linalg.copy ins(%from : memref<4xf32>) outs(%to : memref<4xf32>)
  // CHECK-NEXT: linalg.copy ins(%arg0 : memref<4xf32>) outs(%arg2
  linalg.copy ins(%from : memref<4xf32>) outs(%wide : memref<4xf64>)
  return
}
