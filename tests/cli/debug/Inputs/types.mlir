memref.global "private" @data : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %half = arith.constant 1.5 : f16
  %brain = arith.constant -2.5 : bf16
  %tiny = arith.constant 0.375 : f8E4M3FN
  %double = arith.constant 0.125 : f64
  %nibble = arith.constant -3 : i4
  %bytes = arith.constant dense<[65, -66, 0]> : vector<3xi8>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %odd.rows = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf16>
  %z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %cell = memref.alloca() : memref<vector<2xi16>>
  %pair = arith.constant dense<[7, 8]> : vector<2xi16>
  memref.store %pair, %cell[] : memref<vector<2xi16>>
  %a = memref.get_global @data : memref<3x4xi32>
  %tile = memref.subview %a[1, 1] [2, 2] [1, 1] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 1], offset: 5>>
  %turned = memref.transpose %a (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  %row = memref.subview %a[%c1, %c1] [1, %c2] [1, 1] : memref<3x4xi32> to memref<?xi32, strided<[1], offset: ?>>
  %rows = memref.cast %a : memref<3x4xi32> to memref<?x4xi32>
  %any = memref.cast %a : memref<3x4xi32> to memref<?x?xi32>
  %window = memref.subview %a[%c1, %c1] [%c2, %c2] [1, 1] : memref<3x4xi32> to memref<?x?xi32, strided<[4, 1], offset: ?>>
  %column = memref.subview %a[0, 2] [%c2, 1] [1, 1] : memref<3x4xi32> to memref<?xi32, strided<[4], offset: 2>>
  %unranked = memref.cast %a : memref<3x4xi32> to memref<*xi32>
  return
}
