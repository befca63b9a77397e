// A .csv file is text, even one with as many bytes as the tensor.
//
// ARGS: --input @%S/Inputs/x.csv
// CHECK: 3xf32=1.5,2.5,3.5
func.func @f(%x: tensor<3xf32>) -> tensor<3xf32> { return %x : tensor<3xf32> }
