// A vector.contract of operands narrower than its sum is lowered only in the shapes of a matrix
// product. A dot product should be lowered too.

// RUN: mlir-opt %s --convert-vector-to-llvm=vector-contract-lowering=outerproduct | FileCheck %s

#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
        iterator_types = ["reduction"]}

func.func @dot(%x: vector<4xi8>, %y: vector<4xi8>, %start: i32) -> i32 {
  // CHECK: vector.contract
  %sum = vector.contract #dot %x, %y, %start : vector<4xi8>, vector<4xi8> into i32
  return %sum : i32
}
