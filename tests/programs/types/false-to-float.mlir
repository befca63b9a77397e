// A false i1 converts to +0.
// CHECK: ( 0, -1082130432 )
memref.global @in : memref<2xi32> = dense<[0, 1]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %in = memref.get_global @in : memref<2xi32>
  %out = memref.alloc() : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = vector.load %in[%tx] : memref<2xi32>, vector<2xi32>
    %b = arith.trunci %x : vector<2xi32> to vector<2xi1>
    %f = arith.sitofp %b : vector<2xi1> to vector<2xf32>
    %y = arith.bitcast %f : vector<2xf32> to vector<2xi32>
    vector.store %y, %out[%c0] : memref<2xi32>, vector<2xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %r : vector<2xi32>
  return
}
