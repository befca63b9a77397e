func.func @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func @publish(%to: memref<?xi32>, %at: index, %value: i32) {
  memref.store %value, %to[%at] : memref<?xi32>
  gpu.barrier
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %out = memref.alloc(%c8) : memref<?xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
             workgroup(%tile: memref<4xi32, #gpu.address_space<workgroup>>) {
    %first = arith.muli %bx, %c4 : index
    %i = arith.addi %first, %tx : index
    %id = arith.index_cast %i : index to i32
    %own = func.call @twice(%id) : (i32) -> i32
    memref.store %own, %tile[%tx] : memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c3, %tx : index
    %other = memref.load %tile[%mirror] : memref<4xi32, #gpu.address_space<workgroup>>
    func.call @publish(%out, %i, %other) : (memref<?xi32>, index, i32) -> ()
    gpu.terminator
  }
  %last = memref.load %out[%c4] : memref<?xi32>
  vector.print %last : i32
  return
}
