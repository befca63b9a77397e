// Dense tensors are freed beside sparse ones, and so is the result of a sparse product.

// RUN: %runner %s --device cpu --dump-dir dump
// RUN: cat dump/*prepare*.mlir | FileCheck %s

!Csr = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>

// CHECK-LABEL: func.func @step
// CHECK-COUNT-2: memref.alloc() {{.*}} memref<2xf32>
// CHECK-COUNT-2: memref.dealloc
// CHECK: return
func.func @step(%a: !Csr, %x: f32, %i: index) -> f32 {
  %in = tensor.splat %x : tensor<2xf32>
  %start = tensor.splat %x : tensor<2xf32>
  %out = linalg.matvec ins(%a, %in : !Csr, tensor<2xf32>) outs(%start : tensor<2xf32>) -> tensor<2xf32>
  %y = tensor.extract %out[%i] : tensor<2xf32>
  return %y : f32
}

func.func @main(%dense: tensor<2x2xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = sparse_tensor.convert %dense : tensor<2x2xf32> to !Csr
  %y = call @step(%a, %x, %c0) : (!Csr, f32, index) -> f32
  return %y : f32
}
