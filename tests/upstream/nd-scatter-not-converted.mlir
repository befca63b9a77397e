// The conversion to LLVM takes vector.scatter only in one dimension. It should unroll it, as it
// does vector.gather.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm | FileCheck %s

func.func @spread(%to: memref<8xi32>, %i: index, %mask: vector<2x2xi1>, %x: vector<2x2xi32>) {
  // CHECK: vector.scatter
  vector.scatter %to[%i][%x], %mask, %x
      : memref<8xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32>
  return
}
