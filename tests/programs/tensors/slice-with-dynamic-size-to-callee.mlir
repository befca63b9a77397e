// A slice whose rows lie apart is not dense, though its type leaves their distance open.
// CHECK: ( 1, 2, 7, 8 )
func.func @show(%part: tensor<2x?x2xi32>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %flat = tensor.collapse_shape %part [[0, 1, 2]] : tensor<2x?x2xi32> into tensor<?xi32>
  %values = vector.transfer_read %flat[%c0], %none : tensor<?xi32>, vector<4xi32>
  vector.print %values : vector<4xi32>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %whole = arith.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  %part = tensor.extract_slice %whole[0, 0, 0] [2, %c1, 2] [1, 1, 1] : tensor<2x3x2xi32> to tensor<2x?x2xi32>
  call @show(%part) : (tensor<2x?x2xi32>) -> ()
  return
}
