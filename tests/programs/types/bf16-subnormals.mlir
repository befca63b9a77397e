// Rounding to bf16 keeps subnormals, which some processors' own instruction flushes.
// CHECK: ( 1, 2, 127, -32767 )
memref.global "private" @bits : memref<4xi32> = dense<[0x10000, 0x18000, 0x7f0000, 0x80010000]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = memref.get_global @bits : memref<4xi32>
  %to = memref.alloc() : memref<4xbf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %bits = vector.load %from[%c0] : memref<4xi32>, vector<4xi32>
    %wide = arith.bitcast %bits : vector<4xi32> to vector<4xf32>
    %narrow = arith.truncf %wide : vector<4xf32> to vector<4xbf16>
    vector.store %narrow, %to[%c0] : memref<4xbf16>, vector<4xbf16>
    gpu.terminator
  }
  %narrow = vector.load %to[%c0] : memref<4xbf16>, vector<4xbf16>
  %bits = arith.bitcast %narrow : vector<4xbf16> to vector<4xi16>
  vector.print %bits : vector<4xi16>
  return
}
