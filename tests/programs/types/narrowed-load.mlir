// Lanes that are loaded and never used must not show in the last one that is.

memref.global @bytes : memref<8xi8> = dense<[0, 0, 0, 0, 0, 0, 0, -4]> {alignment = 16}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bytes = memref.get_global @bytes : memref<8xi8>
  %out = memref.alloc() : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %packed = vector.load %bytes[%c0] {alignment = 16} : memref<8xi8>, vector<8xi8>
    %all = vector.bitcast %packed : vector<8xi8> to vector<16xi4>
    %some = vector.shuffle %all, %all [9, 10, 11, 12, 13, 14] : vector<16xi4>, vector<16xi4>
    %wide = arith.extui %some : vector<6xi4> to vector<6xi32>
    vector.store %wide, %out[%c0] : memref<6xi32>, vector<6xi32>
    gpu.terminator
  }
  %result = vector.load %out[%c0] : memref<6xi32>, vector<6xi32>
  // CHECK: ( 0, 0, 0, 0, 0, 12 )
  vector.print %result : vector<6xi32>
  return
}
