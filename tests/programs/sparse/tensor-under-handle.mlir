// A handle holds a tensor's buffer past its last use as a memref.
// REQUIRES: cuda
// CHECK: ( 30, 70 )
memref.global "private" constant @rows : memref<4xi32> = dense<[0, 0, 1, 1]>
memref.global "private" constant @cols : memref<4xi32> = dense<[0, 1, 0, 1]>
memref.global "private" constant @vals : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %ten = arith.constant 10.0 : f32
  %rows = memref.get_global @rows : memref<4xi32>
  %cols = memref.get_global @cols : memref<4xi32>
  %vals = memref.get_global @vals : memref<4xf32>
  %room = gpu.alloc () : memref<16xi8>
  %y = memref.alloc() : memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<2xf32>)
  %a = gpu.create_coo %c2, %c2, %c4, %rows, %cols, %vals : memref<4xi32>, memref<4xi32>, memref<4xf32>
  %dy = gpu.create_dn_tensor %y, %c2 : index into memref<2xf32>
  %e = tensor.empty() : tensor<2xf32>
  %t = linalg.fill ins(%ten : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %x = bufferization.to_buffer %t read_only : tensor<2xf32> to memref<2xf32>
  %dx = gpu.create_dn_tensor %x, %c2 : index into memref<2xf32>
  %e2 = tensor.empty() : tensor<2xf32>
  %t2 = linalg.fill ins(%zero : f32) outs(%e2 : tensor<2xf32>) -> tensor<2xf32>
  gpu.spmv %a, %dx, %dy, %room : memref<16xi8> into f32
  %v = vector.load %y[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %v : vector<2xf32>
  %other = tensor.extract %t2[%c0] : tensor<2xf32>
  vector.print %other : f32
  return
}
