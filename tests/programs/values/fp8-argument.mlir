// A function that takes a tensor of fp8 from the command line.
// ARGS: --map-to-gpu -e f --input 4xf8E4M3FN=448,-1.5,2,0
// CHECK: 4xf32=448,-1.5,2,0
func.func @f(%x: tensor<4xf8E4M3FN>) -> tensor<4xf32> {
  %a = arith.extf %x : tensor<4xf8E4M3FN> to tensor<4xf32>
  return %a : tensor<4xf32>
}
