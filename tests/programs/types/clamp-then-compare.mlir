// Narrow minima and maxima are compared with their own bounds.
// CHECK: ( 0, 1, 1, 0 )
// CHECK-NEXT: ( 0, 0, 1, 0 )
memref.global @values : memref<4xi8> = dense<[3, 9, -5, 7]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %given = memref.get_global @values : memref<4xi8>
  %flags = memref.alloc() : memref<2x4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %values = vector.load %given[%c0] : memref<4xi8>, vector<4xi8>
    %ceilings = arith.constant dense<[7, 7, -6, 9]> : vector<4xi8>
    %tops = arith.constant dense<[7, 7, -6, 8]> : vector<4xi8>
    %capped = arith.minui %values, %ceilings : vector<4xi8>
    %at_top = arith.cmpi eq, %capped, %tops : vector<4xi8>
    %first = arith.extui %at_top : vector<4xi1> to vector<4xi32>
    vector.store %first, %flags[%c0, %c0] : memref<2x4xi32>, vector<4xi32>

    %floors = arith.constant dense<[-1, 4, -2, 1]> : vector<4xi8>
    %bottoms = arith.constant dense<[-1, 4, -2, 2]> : vector<4xi8>
    %raised = arith.maxsi %values, %floors : vector<4xi8>
    %at_bottom = arith.cmpi eq, %raised, %bottoms : vector<4xi8>
    %second = arith.extui %at_bottom : vector<4xi1> to vector<4xi32>
    vector.store %second, %flags[%c1, %c0] : memref<2x4xi32>, vector<4xi32>
    gpu.terminator
  }
  affine.for %i = 0 to 2 {
    %row = vector.load %flags[%i, %c0] : memref<2x4xi32>, vector<4xi32>
    vector.print %row : vector<4xi32>
  }
  return
}
