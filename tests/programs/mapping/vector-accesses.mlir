// Each trip's vector store reaches the next trip's load.
// ARGS: --map-to-gpu
// CHECK: 7
func.func @main() {
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %b = memref.alloc() : memref<1001xi32>
  linalg.fill ins(%zero : i32) outs(%b : memref<1001xi32>)
  affine.store %seven, %b[0] : memref<1001xi32>
  affine.for %i = 0 to 1000 step 2 {
    %v = affine.vector_load %b[%i] : memref<1001xi32>, vector<2xi32>
    %turned = vector.shuffle %v, %v [1, 0] : vector<2xi32>, vector<2xi32>
    affine.vector_store %turned, %b[%i + 1] : memref<1001xi32>, vector<2xi32>
  }
  %last = affine.load %b[1000] : memref<1001xi32>
  vector.print %last : i32
  return
}
