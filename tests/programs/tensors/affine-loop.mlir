// An affine loop carries a tensor.
// CHECK: ( 9, 9 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = call @opaque(%c0) : (index) -> index
  %nine = arith.constant 9 : i32
  %k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %t = arith.addi %k, %k : tensor<2xi32>
  %r = affine.for %i = 0 to 2 iter_args(%a = %t) -> tensor<2xi32> {
    %b = tensor.insert %nine into %a[%i] : tensor<2xi32>
    affine.yield %b : tensor<2xi32>
  }
  call @show(%r) : (tensor<2xi32>) -> ()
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
