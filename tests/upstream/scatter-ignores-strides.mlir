// vector.scatter adds its indices to an address, whatever the memref's strides. This one writes
// beside its column, where the 20 should stay.

// RUN: mlir-opt %s --expand-strided-metadata --convert-vector-to-llvm --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=i32 | FileCheck %s --match-full-lines

!Column = memref<2x1xi32, strided<[2, 1]>>
memref.global @table : memref<2x2xi32> = dense<[[10, 20], [30, 40]]>

// CHECK: 1
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : vector<1xi32>
  %on = arith.constant dense<true> : vector<1xi1>
  %table = memref.get_global @table : memref<2x2xi32>
  %column = memref.subview %table[0, 0] [2, 1] [1, 1] : memref<2x2xi32> to !Column
  vector.scatter %column[%c0, %c0][%ones], %on, %ones
      : !Column, vector<1xi32>, vector<1xi1>, vector<1xi32>
  %beside = memref.load %table[%c0, %c1] : memref<2x2xi32>
  return %beside : i32
}
