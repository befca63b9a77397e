// A plain buffer is on the device only as the mirror of a memref argument.
// REQUIRES: vulkan
// EXPECT-ERROR-LINE: 12
// CHECK: must be one from gpu.alloc
func.func @main() {
  %c1 = arith.constant 1 : index
  %plain = memref.alloc() : memref<4xi32>
  %index = memref.extract_aligned_pointer_as_index %plain : memref<4xi32> -> index
  %address = arith.index_cast %index : index to i64
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
    %seven = arith.constant 7 : i32
    llvm.store %seven, %pointer : i32, !llvm.ptr
    gpu.terminator
  }
  return
}
