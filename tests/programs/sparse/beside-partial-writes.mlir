// A sparse type elsewhere in the file changes nothing about dense tensors.

func.func @show(%t: tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %v = vector.transfer_read %t[%c0, %c0], %none : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %nines = arith.constant dense<9> : tensor<2x2xi32>

  // CHECK: ( ( 1, 9 ), ( 9, 2 ) )
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %diagonal = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
      iterator_types = ["parallel"]}
      ins(%pair : tensor<2xi32>) outs(%nines : tensor<2x2xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  call @show(%diagonal) : (tensor<2x2xi32>) -> ()
  return
}

func.func @unused_sparse(%a: tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>) { return }
