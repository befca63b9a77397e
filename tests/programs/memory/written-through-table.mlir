// The kernel reads a memref, and writes it through a memref of memrefs.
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
  %box = gpu.alloc host_shared () : memref<1xmemref<4xi32>>
  memref.store %a, %box[%c0] : memref<1xmemref<4xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %same = memref.load %box[%c0] : memref<1xmemref<4xi32>>
    %before = memref.load %a[%c0] : memref<4xi32>
    %seven = arith.constant 7 : i32
    memref.store %seven, %same[%c0] : memref<4xi32>
    %after = memref.load %a[%c0] : memref<4xi32>
    %sum = arith.addi %before, %after : i32
    memref.store %sum, %out[%c0] : memref<4xi32>
    gpu.terminator
  }
  %v = memref.load %out[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
