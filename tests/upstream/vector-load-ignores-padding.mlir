// A memref gives each i4 a byte, and vector.load reads them as if two shared one. Lane 1 should be
// 5, and is the padding of element 0.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=i32 | FileCheck %s --match-full-lines

memref.global @nibbles : memref<2xi4> = dense<[3, 5]>

// CHECK: 0
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %nibbles = memref.get_global @nibbles : memref<2xi4>
  %lanes = vector.load %nibbles[%c0] : memref<2xi4>, vector<2xi4>
  %second = vector.extract %lanes[1] : i4 from vector<2xi4>
  %wide = arith.extui %second : i4 to i32
  return %wide : i32
}
