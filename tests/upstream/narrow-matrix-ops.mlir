// PTX has `mma.sync` on bf16 and fp8, and its `ldmatrix` moves any bytes. The first should be
// converted, the second should verify, and a load of fp8 should be converted too.

// RUN: split-file %s parts
// RUN: mlir-opt parts/bf16.mlir --convert-nvgpu-to-nvvm 2>&1 | grep 'failed to deduce operand PTX'
// RUN: not mlir-opt parts/fp8.mlir 2>&1 | grep 'expected input data type'
// RUN: not mlir-opt parts/nvvm.mlir 2>&1 | grep 'invalid shape or multiplicand type'
// RUN: mlir-opt parts/load.mlir
// RUN: not mlir-opt parts/load.mlir --convert-nvgpu-to-nvvm

//--- bf16.mlir
func.func @f(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return %d : vector<2x2xf32>
}

//--- fp8.mlir
func.func @f(%a: vector<4x4xf8E5M2>, %b: vector<2x4xf8E5M2>, %c: vector<2x2xf32>) {
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 32]}
      : (vector<4x4xf8E5M2>, vector<2x4xf8E5M2>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

//--- nvvm.mlir
func.func @f(%a: i32, %c: f32) {
  %d = nvvm.mma.sync A[%a, %a, %a, %a] B[%a, %a] C[%c, %c, %c, %c] {
    layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
    multiplicandAPtxType = #nvvm.mma_type<e5m2>, multiplicandBPtxType = #nvvm.mma_type<e5m2>,
    shape = #nvvm.shape<m = 16, n = 8, k = 32>
  } : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

//--- load.mlir
func.func @f(%tile: memref<8x16xf8E5M2, 3>, %i: index) -> vector<1x4xf8E5M2> {
  %a = nvgpu.ldmatrix %tile[%i, %i] {numTiles = 1 : i32, transpose = false}
      : memref<8x16xf8E5M2, 3> -> vector<1x4xf8E5M2>
  return %a : vector<1x4xf8E5M2>
}
