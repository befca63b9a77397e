// The conversion to LLVM takes loads and stores of vectors only in one dimension. It should access
// each row.

// RUN: mlir-opt %s --convert-vector-to-scf --convert-vector-to-llvm | FileCheck %s

!Table = memref<4x4xi32>
!Tile = vector<2x2xi32>

func.func @tiles(%table: !Table, %i: index, %j: index, %mask: vector<2x2xi1>) {
  // CHECK: vector.load
  %0 = vector.load %table[%i, %i] : !Table, !Tile
  // CHECK: vector.store
  vector.store %0, %table[%i, %j] : !Table, !Tile
  // CHECK: vector.maskedload
  %1 = vector.maskedload %table[%j, %i], %mask, %0 : !Table, vector<2x2xi1>, !Tile into !Tile
  // CHECK: vector.maskedstore
  vector.maskedstore %table[%j, %j], %mask, %1 : !Table, vector<2x2xi1>, !Tile
  return
}
