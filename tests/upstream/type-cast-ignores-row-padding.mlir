// vector.type_cast views rows of three elements as a vector's, which are padded to four. The
// second row should start with 4.

// RUN: mlir-opt %s --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=i32 | FileCheck %s --match-full-lines

memref.global @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]> {alignment = 64}

// CHECK: 5
func.func @main() -> i32 {
  %table = memref.get_global @table : memref<2x3xi32>
  %view = vector.type_cast %table : memref<2x3xi32> to memref<vector<2x3xi32>>
  %rows = memref.load %view[] : memref<vector<2x3xi32>>
  %first = vector.extract %rows[1, 0] : i32 from vector<2x3xi32>
  return %first : i32
}
