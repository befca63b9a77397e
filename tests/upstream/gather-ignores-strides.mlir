// vector.gather adds its indices to an address, whatever the memref's strides. Element 1 of this
// column is 30, and the gather reads 20 from beside it.

// RUN: mlir-opt %s --expand-strided-metadata --convert-vector-to-llvm --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=i32 | FileCheck %s --match-full-lines

!Column = memref<2x1xi32, strided<[2, 1]>>
memref.global @table : memref<2x2xi32> = dense<[[10, 20], [30, 40]]>

// CHECK: 20
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<1xi32>
  %on = arith.constant dense<true> : vector<1xi1>
  %table = memref.get_global @table : memref<2x2xi32>
  %column = memref.subview %table[0, 0] [2, 1] [1, 1] : memref<2x2xi32> to !Column
  %lanes = vector.gather %column[%c0, %c0][%ones], %on, %ones
      : !Column, vector<1xi32>, vector<1xi1>, vector<1xi32> into vector<1xi32>
  %element = vector.extract %lanes[0] : i32 from vector<1xi32>
  return %element : i32
}
