// A buffer that is partly written may be copied, by any op and in any layout.
// ARGS: --sanitize
// REQUIRES: cpu

!Tile = memref<64xi32, #gpu.address_space<workgroup>>
!Half = memref<32xi32, strided<[2]>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %shared = gpu.alloc host_shared () : memref<64xi32>
  %device = gpu.alloc () : memref<64xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile : !Tile) {
    memref.store %seven, %tile[%c0] : !Tile
    memref.copy %tile, %device : !Tile to memref<64xi32>
    %private = memref.alloca() : memref<64xi32>
    memref.copy %device, %private : memref<64xi32> to memref<64xi32>
    linalg.copy ins(%device : memref<64xi32>) outs(%shared : memref<64xi32>)
    gpu.terminator
  }

  %half = memref.subview %shared[0] [32] [2] : memref<64xi32> to !Half
  %strided = memref.alloc() : memref<32xi32>
  memref.copy %half, %strided : !Half to memref<32xi32>
  %named = memref.alloc() : memref<32xi32>
  linalg.copy ins(%strided : memref<32xi32>) outs(%named : memref<32xi32>)
  %grown = memref.realloc %named : memref<32xi32> to memref<64xi32>
  %from = memref.cast %grown : memref<64xi32> to memref<*xi32>
  %last = memref.alloc() : memref<64xi32>
  %to = memref.cast %last : memref<64xi32> to memref<*xi32>
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  // CHECK: 7
  %first = memref.load %last[%c0] : memref<64xi32>
  vector.print %first : i32
  return
}
