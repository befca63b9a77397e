// The conversion to NVVM crashes on the element-wise ops on matrices that it does not know. It
// should convert a difference and a negation, and refuse what it cannot convert.

// RUN: split-file %s parts
// RUN: mlir-opt parts/subf.mlir
// RUN: not --crash mlir-opt parts/subf.mlir --convert-gpu-to-nvvm
// RUN: mlir-opt parts/negatef.mlir
// RUN: not --crash mlir-opt parts/negatef.mlir --convert-gpu-to-nvvm

//--- subf.mlir
!Matrix = !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @kernels {
  func.func @subtract(%a: !Matrix, %b: !Matrix) -> !Matrix {
    %c = gpu.subgroup_mma_elementwise subf %a, %b : (!Matrix, !Matrix) -> !Matrix
    return %c : !Matrix
  }
}

//--- negatef.mlir
!Matrix = !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @kernels {
  func.func @negate(%a: !Matrix) -> !Matrix {
    %b = gpu.subgroup_mma_elementwise negatef %a : (!Matrix) -> !Matrix
    return %b : !Matrix
  }
}
