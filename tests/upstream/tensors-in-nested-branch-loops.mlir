// Bufferization cannot infer the layouts of tensors that trade places in nested loops of branches.
// They all come from dense buffers, so it should find that they are dense.

// RUN: mlir-opt %s --one-shot-bufferize=bufferize-function-boundaries --verify-diagnostics

!T = tensor<2xi32>

// expected-error @+2 {{'func.func'}}
// expected-error @+1 {{}}
func.func @trade(%repeats: i1, %goes_on: i1) -> !T {
  %low = arith.constant dense<[1, 2]> : !T
  %high = arith.constant dense<[3, 4]> : !T
  cf.br ^outer(%low, %high : !T, !T)
^outer(%a: !T, %b: !T):
  cf.br ^inner(%b, %a : !T, !T)
^inner(%c: !T, %d: !T):
  cf.cond_br %repeats, ^inner(%d, %c : !T, !T), ^latch(%c, %d : !T, !T)
^latch(%e: !T, %f: !T):
  cf.cond_br %goes_on, ^outer(%e, %f : !T, !T), ^end
^end:
  return %e : !T
}
