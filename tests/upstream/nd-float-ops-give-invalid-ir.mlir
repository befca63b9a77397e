// On vectors of several dimensions, the conversion of these ops hands an array to an intrinsic. It
// should unroll them.

// RUN: mlir-opt %s --split-input-file --convert-vector-to-llvm --convert-to-llvm \
// RUN:   --verify-diagnostics

func.func @is_finite(%x: vector<2x2xf32>) -> vector<2x2xi1> {
  // expected-error @+1 {{!llvm.array}}
  %holds = math.isfinite %x : vector<2x2xf32>
  return %holds : vector<2x2xi1>
}

// -----

func.func @is_nan(%x: vector<2x2xf32>) -> vector<2x2xi1> {
  // expected-error @+1 {{!llvm.array}}
  %holds = math.isnan %x : vector<2x2xf32>
  return %holds : vector<2x2xi1>
}

// -----

func.func @sine(%x: vector<2x2xf32>) -> vector<2x2xf32> {
  // expected-error @+1 {{!llvm.array}}
  %sine, %cosine = math.sincos %x : vector<2x2xf32>
  return %sine : vector<2x2xf32>
}
