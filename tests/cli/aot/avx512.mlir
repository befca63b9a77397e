// Code for a processor with AVX-512 keeps away from what LLVM gets wrong there.

// DEFINE: %{compile} = %runner compile %s --target cpu --emit obj --mcpu sapphirerapids
// RUN: %{compile} -O0 | llvm-objdump -d - | FileCheck %s --implicit-check-not=vcvtneps2bf16
// RUN: %{compile} -O3 | llvm-objdump -d - | FileCheck %s --implicit-check-not=vcvtneps2bf16

// That instruction would flush a subnormal to zero.
// CHECK-DAG: narrow>:
func.func @narrow(%from: memref<16xf32>, %to: memref<16xbf16>) {
  %c0 = arith.constant 0 : index
  %wide = vector.load %from[%c0] : memref<16xf32>, vector<16xf32>
  %narrow = arith.truncf %wide : vector<16xf32> to vector<16xbf16>
  vector.store %narrow, %to[%c0] : memref<16xbf16>, vector<16xbf16>
  return
}

func.func private @both(%a: vector<1xi1>, %b: vector<1xi1>) -> vector<1xi1> {
  %both = arith.andi %a, %b : vector<1xi1>
  return %both : vector<1xi1>
}

// CHECK-DAG: masks>:
func.func @masks(%halves: memref<2xf16>, %values: memref<16xi32>) {
  %c0 = arith.constant 0 : index
  %half = vector.load %halves[%c0] : memref<2xf16>, vector<1xf16>
  %twice = arith.addf %half, %half : vector<1xf16>
  %mask = vector.bitcast %twice : vector<1xf16> to vector<16xi1>
  %zeros = arith.constant dense<0> : vector<16xi32>
  vector.maskedstore %values[%c0], %mask, %zeros : memref<16xi32>, vector<16xi1>, vector<16xi32>

  %four = vector.load %values[%c0] : memref<16xi32>, vector<4xi32>
  %limit = arith.constant dense<7> : vector<4xi32>
  %small = arith.cmpi slt, %four, %limit : vector<4xi32>
  %nibble = vector.bitcast %small : vector<4xi1> to vector<1xi4>
  %bit = arith.trunci %nibble : vector<1xi4> to vector<1xi1>
  %same = call @both(%bit, %bit) : (vector<1xi1>, vector<1xi1>) -> vector<1xi1>
  %word = arith.extui %same : vector<1xi1> to vector<1xi32>
  vector.store %word, %values[%c0] : memref<16xi32>, vector<1xi32>
  return
}
