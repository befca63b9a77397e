// Slices of one tensor may overlap, for tensors are values.
// ARGS: --sanitize

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0_i32 = arith.constant 0 : i32
  %steps = arith.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
  %shifted = scf.for %i = %c0 to %c2 step %c1 iter_args(%all = %steps) -> tensor<4xi32> {
    %start = tensor.extract_slice %all[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
    %next = tensor.insert_slice %start into %all[%i] [3] [1] : tensor<3xi32> into tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  %result = vector.transfer_read %shifted[%c0], %c0_i32 : tensor<4xi32>, vector<4xi32>
  // CHECK: ( 0, 0, 1, 2 )
  vector.print %result : vector<4xi32>
  return
}
