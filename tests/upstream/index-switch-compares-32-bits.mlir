// scf.index_switch compares only the low 32 bits of its argument with the cases. This should take
// the default and give 2.

// RUN: mlir-opt %s --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=i32 | FileCheck %s --match-full-lines

// CHECK: 1
func.func @choose(%x: index) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %chosen = scf.index_switch %x -> i32
  case 3 { scf.yield %one : i32 }
  default { scf.yield %two : i32 }
  return %chosen : i32
}

func.func @main() -> i32 {
  %x = arith.constant 0x100000003 : index
  %chosen = call @choose(%x) : (index) -> i32
  return %chosen : i32
}
