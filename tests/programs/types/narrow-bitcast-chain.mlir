// A chain of bitcasts from 12 to 4 to 8 bits, in a kernel.
// CHECK: ( 1, 32, 0, 3, 64, 0, 5, 96, 0, 7, 128, 0 )
memref.global @in : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %in = memref.get_global @in : memref<8xi64>
  %out = memref.alloc() : memref<12xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = vector.load %in[%tx] : memref<8xi64>, vector<8xi64>
    %n = arith.trunci %x : vector<8xi64> to vector<8xi12>
    %h = vector.bitcast %n : vector<8xi12> to vector<24xi4>
    %f = vector.bitcast %h : vector<24xi4> to vector<12xf8E4M3FN>
    %nan = arith.cmpf uno, %f, %f : vector<12xf8E4M3FN>
    %zero = arith.constant dense<0.0> : vector<12xf8E4M3FN>
    %s = arith.select %nan, %zero, %f : vector<12xi1>, vector<12xf8E4M3FN>
    %b = arith.bitcast %s : vector<12xf8E4M3FN> to vector<12xi8>
    %y = arith.extui %b : vector<12xi8> to vector<12xi64>
    vector.store %y, %out[%c0] : memref<12xi64>, vector<12xi64>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<12xi64>, vector<12xi64>
  vector.print %r : vector<12xi64>
  return
}
