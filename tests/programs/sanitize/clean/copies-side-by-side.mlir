// Interleaved views share no element, a copy onto itself changes none, and a `memmove` may overlap.
// ARGS: --sanitize

!Even = memref<4xi32, strided<[2]>>
!Odd = memref<4xi32, strided<[2], offset: 1>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4_i32 = arith.constant 4 : i32
  %c28_i32 = arith.constant 28 : i32
  %all = memref.alloc() : memref<8xi32>
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  vector.store %steps, %all[%c0] : memref<8xi32>, vector<8xi32>
  %even = memref.subview %all[0] [4] [2] : memref<8xi32> to !Even
  %odd = memref.subview %all[1] [4] [2] : memref<8xi32> to !Odd
  %again = memref.subview %all[1] [4] [2] : memref<8xi32> to !Odd
  memref.copy %even, %odd : !Even to !Odd
  memref.copy %odd, %again : !Odd to !Odd
  gpu.memcpy %even, %odd : !Even, !Odd
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    linalg.copy ins(%even : !Even) outs(%odd : !Odd)
    gpu.terminator
  }
  gpu.wait

  %address = memref.extract_aligned_pointer_as_index %all : memref<8xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %first = llvm.inttoptr %bits : i64 to !llvm.ptr
  %second = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i32
  "llvm.intr.memmove"(%first, %second, %c28_i32) <{isVolatile = false}>
      : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy"(%first, %second, %c4_i32) <{isVolatile = false}>
      : (!llvm.ptr, !llvm.ptr, i32) -> ()
  // CHECK: ( 2, 2, 2, 4, 4, 6, 6, 6 )
  %result = vector.load %all[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %result : vector<8xi32>
  return
}
