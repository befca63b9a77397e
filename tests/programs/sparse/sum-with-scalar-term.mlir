// A reduction counts the term that has no tensor at every point, stored or not.

#Sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

func.func @main() {
  %values = arith.constant dense<[0, 5, 0, 0]> : tensor<4xi32>
  %s = sparse_tensor.convert %values : tensor<4xi32> to tensor<4xi32, #Sparse>
  %d = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %zero = arith.constant dense<0> : tensor<i32>
  %c100 = arith.constant 100 : i32
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}
      ins(%s, %d : tensor<4xi32, #Sparse>, tensor<4xi32>) outs(%zero : tensor<i32>) {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %product = arith.muli %x, %y : i32
    %term = arith.addi %product, %c100 : i32
    %new = arith.addi %old, %term : i32
    linalg.yield %new : i32
  } -> tensor<i32>
  %result = tensor.extract %sum[] : tensor<i32>
  // CHECK: 410
  vector.print %result : i32
  return
}
