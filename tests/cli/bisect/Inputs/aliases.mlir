// Affine LICM takes %view and %buffer to be apart, hoists the loop's body, and so gives 2 for 8.

#twice = affine_map<(i) -> (2 * i)>
memref.global "private" constant @one : memref<i32> = dense<1>

func.func @double(%x: index) -> index {
  %y = affine.apply #twice(%x)
  return %y : index
}

func.func @power(%start: i32) -> i32 {
  %buffer = memref.alloca() : memref<4xi32>
  %view = memref.subview %buffer[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  affine.store %start, %buffer[0] : memref<4xi32>
  affine.for %i = 0 to 3 {
    %old = affine.load %buffer[0] : memref<4xi32>
    %new = arith.addi %old, %old : i32
    affine.store %new, %view[0] : memref<2xi32, strided<[1]>>
  }
  %power = affine.load %buffer[0] : memref<4xi32>
  return %power : i32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = func.call @double(%c1) : (index) -> index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %even = affine.apply #twice(%tx)
    gpu.printf "first %d\n", %even : index
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %even = affine.apply #twice(%tx)
    gpu.printf "second %d\n", %even : index
    gpu.terminator
  }
  %global = memref.get_global @one : memref<i32>
  %one = memref.load %global[] : memref<i32>
  %power = func.call @power(%one) : (i32) -> i32
  vector.print %power : i32
  return
}
