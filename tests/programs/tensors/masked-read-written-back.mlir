// A masked read that is written back writes its padding.
// CHECK: ( 9, 9 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = call @opaque(%c0) : (index) -> index
  %nine = arith.constant 9 : i32
  %k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %t = arith.addi %k, %k : tensor<2xi32>
  %mask = vector.create_mask %zero : vector<2xi1>
  %v = vector.transfer_read %t[%c0], %nine, %mask {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
  %w = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  call @show(%w) : (tensor<2xi32>) -> ()
  return
}
func.func @opaque(%i: index) -> index { return %i : index }
func.func private @show(%t: tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0], %none : tensor<2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}
