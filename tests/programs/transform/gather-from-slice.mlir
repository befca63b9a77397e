// A lookup in a slice of a table, vectorized into a gather whose indices run across rows.
// ARGS: -e f --input 4x3xf32=0,1,2,10,11,12,20,21,22,30,31,32 --input 2xindex=1,3
// CHECK: 2xf32=11,31
module attributes {transform.with_named_sequence} {
func.func @f(%t: tensor<4x3xf32>, %rows: tensor<2xindex>) -> tensor<2xf32> {
  %c1 = arith.constant 1 : index
  %s = tensor.extract_slice %t[0, 0] [4, 2] [1, 1] : tensor<4x3xf32> to tensor<4x2xf32>
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%rows : tensor<2xindex>) outs(%e : tensor<2xf32>) {
  ^bb0(%row: index, %o: f32):
    %x = tensor.extract %s[%row, %c1] : tensor<4x2xf32>
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}
transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %g = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
  transform.structured.vectorize %g {vectorize_nd_extract} : !transform.any_op
  transform.yield
}
}
