// A copy between views that overlap reads all of its source before it writes.

!Low = memref<7xi32, strided<[1]>>
!High = memref<7xi32, strided<[1], offset: 1>>
!Turned = memref<2x2xi32, strided<[1, 2]>>

func.func @shift(%all: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %start = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  vector.store %start, %all[%c0] : memref<8xi32>, vector<8xi32>
  %low = memref.subview %all[0] [7] [1] : memref<8xi32> to !Low
  %high = memref.subview %all[1] [7] [1] : memref<8xi32> to !High
  gpu.memcpy %high, %low : !High, !Low
  %shifted = vector.load %all[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %shifted : vector<8xi32>

  %square = memref.reinterpret_cast %all to offset: [0], sizes: [2, 2], strides: [2, 1]
      : memref<8xi32> to memref<2x2xi32>
  %turned = memref.transpose %square (i, j) -> (j, i) : memref<2x2xi32> to !Turned
  gpu.memcpy %square, %turned : memref<2x2xi32>, !Turned
  %transposed = vector.load %all[%c0] : memref<8xi32>, vector<4xi32>
  vector.print %transposed : vector<4xi32>
  return
}

func.func @main() {
  // CHECK: ( 0, 0, 1, 2, 3, 4, 5, 6 )
  // CHECK-NEXT: ( 0, 1, 0, 2 )
  %plain = memref.alloc() : memref<8xi32>
  call @shift(%plain) : (memref<8xi32>) -> ()
  // CHECK-NEXT: ( 0, 0, 1, 2, 3, 4, 5, 6 )
  // CHECK-NEXT: ( 0, 1, 0, 2 )
  %shared = gpu.alloc host_shared () : memref<8xi32>
  call @shift(%shared) : (memref<8xi32>) -> ()
  return
}
