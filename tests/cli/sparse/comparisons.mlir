// A comparison may hold where both sides lack an entry.

// RUN: %runner --device cpu %s -D IS=ogt --input 1,0,0,-1 --input 0,0,-1,0 --expect ret0:1,0,1,0
// RUN: %runner --device cpu %s -D IS=oge --input 1,0,0,-1 --input 0,0,-1,0 --expect ret0:1,1,1,0

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<2x2xi1> {
  %left = sparse_tensor.convert %a : tensor<2x2xf32> to tensor<2x2xf32, #CSR>
  %right = sparse_tensor.convert %b : tensor<2x2xf32> to tensor<2x2xf32, #CSR>
  %holds = arith.cmpf ${IS}, %left, %right : tensor<2x2xf32, #CSR>
  %dense = sparse_tensor.convert %holds : tensor<2x2xi1, #CSR> to tensor<2x2xi1>
  return %dense : tensor<2x2xi1>
}
