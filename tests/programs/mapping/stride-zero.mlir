// All the elements of the view are one, so the trips depend on each other.
// ARGS: --map-to-gpu
// CHECK: 2400
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %b = memref.alloc() : memref<1xi32>
  memref.store %zero, %b[%c0] : memref<1xi32>
  %v = memref.reinterpret_cast %b to offset: [0], sizes: [2400], strides: [%c0] : memref<1xi32> to memref<2400xi32, strided<[?]>>
  affine.for %i = 0 to 2400 {
    %x = affine.load %v[%i] : memref<2400xi32, strided<[?]>>
    %y = arith.addi %x, %one : i32
    affine.store %y, %v[%i] : memref<2400xi32, strided<[?]>>
  }
  %r = memref.load %b[%c0] : memref<1xi32>
  vector.print %r : i32
  return
}
