// Tensors trade places in two nested loops of branches.
// CHECK: ( 1, 2 )
// CHECK-NEXT: ( 3, 4 )
!T = tensor<2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %none = arith.constant -1 : i32
  %low = arith.constant dense<[1, 2]> : !T
  %high = arith.constant dense<[3, 4]> : !T
  cf.br ^outer(%c0, %low, %high : index, !T, !T)
^outer(%i: index, %a: !T, %b: !T):
  cf.br ^inner(%c0, %b, %a : index, !T, !T)
^inner(%j: index, %c: !T, %d: !T):
  %next_j = arith.addi %j, %c1 : index
  %repeats = arith.cmpi ult, %j, %c2 : index
  cf.cond_br %repeats, ^inner(%next_j, %d, %c : index, !T, !T), ^latch(%c, %d : !T, !T)
^latch(%e: !T, %f: !T):
  %next_i = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ult, %next_i, %c2 : index
  cf.cond_br %goes_on, ^outer(%next_i, %e, %f : index, !T, !T), ^end(%e, %f : !T, !T)
^end(%first: !T, %second: !T):
  %x = vector.transfer_read %first[%c0], %none : !T, vector<2xi32>
  %y = vector.transfer_read %second[%c0], %none : !T, vector<2xi32>
  vector.print %x : vector<2xi32>
  vector.print %y : vector<2xi32>
  return
}
