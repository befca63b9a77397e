// The view's strides are both 1, so its rows overlap.
// ARGS: --map-to-gpu
// CHECK: 2400
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %b = memref.alloc() : memref<2404xi32>
  linalg.fill ins(%zero : i32) outs(%b : memref<2404xi32>)
  %v = memref.reinterpret_cast %b to offset: [0], sizes: [4, 600], strides: [1, 1] : memref<2404xi32> to memref<4x600xi32, strided<[1, 1]>>
  affine.for %i = 0 to 600 {
    affine.for %j = 0 to 4 {
      %x = affine.load %v[%j, %i] : memref<4x600xi32, strided<[1, 1]>>
      %y = arith.addi %x, %one : i32
      affine.store %y, %v[%j, %i] : memref<4x600xi32, strided<[1, 1]>>
    }
  }
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 2404 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %x = memref.load %b[%i] : memref<2404xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  vector.print %total : i32
  return
}
