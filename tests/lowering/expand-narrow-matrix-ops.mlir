// RUN: %opt %s --expand-narrow-matrix-ops --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @product
// CHECK-COUNT-3: vector.bitcast {{.*}} : vector<2xbf16> to vector<1xi32>
// CHECK: nvvm.mma.sync {{.*}} multiplicandAPtxType = #nvvm.mma_type<bf16>, {{.*}} k = 8>
func.func @product(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>, %c: vector<2x2xf32>) {
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// CHECK-LABEL: func @load
// CHECK: nvgpu.ldmatrix {{.*}} : memref<8x16xi8, 3> -> vector<1x4xi8>
func.func @load(%tile: memref<8x16xf8E5M2, 3>, %i: index) {
  %a = nvgpu.ldmatrix %tile[%i, %i] {numTiles = 1 : i32, transpose = false}
      : memref<8x16xf8E5M2, 3> -> vector<1x4xf8E5M2>
  return
}

// -----

func.func @narrow_sum(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>) {
  // expected-error @+1 {{and an accumulator of f32}}
  %d = nvgpu.mma.sync(%a, %b, %a) {mmaShape = [16, 8, 8]}
      : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xbf16>) -> vector<2x2xbf16>
  return
}
