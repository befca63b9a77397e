// The kernel reads a memref, and writes it through an address that comes as two i32s.
// CHECK: 8
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %a = gpu.alloc host_shared () : memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  memref.store %one, %a[%c0] : memref<4xi32>
  %ix = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %address = arith.index_cast %ix : index to i64
  %c32 = arith.constant 32 : i64
  %up = arith.shrui %address, %c32 : i64
  %low = arith.trunci %address : i64 to i32
  %high = arith.trunci %up : i64 to i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %l = arith.extui %low : i32 to i64
    %h = arith.extui %high : i32 to i64
    %s = arith.shli %h, %c32 : i64
    %whole = arith.ori %l, %s : i64
    %p = llvm.inttoptr %whole : i64 to !llvm.ptr
    %before = memref.load %a[%c0] : memref<4xi32>
    %seven = arith.constant 7 : i32
    llvm.store %seven, %p : i32, !llvm.ptr
    %after = memref.load %a[%c0] : memref<4xi32>
    %sum = arith.addi %before, %after : i32
    memref.store %sum, %out[%c0] : memref<4xi32>
    gpu.terminator
  }
  %v = memref.load %out[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
