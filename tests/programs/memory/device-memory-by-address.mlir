// A kernel reaches the device's own memory through a pointer, and through a table of memrefs. The
// large buffer comes after the first launch, and its end is passed too.
// CHECK: ( 7, 7, 7, 7 )
// CHECK-NEXT: ( 7, 9, 7, 7 )
func.func private @fill_tail(%buffer: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %size = memref.dim %buffer, %c0 : memref<?xi32>
  %bytes = arith.muli %size, %c4 : index
  %begin = memref.extract_aligned_pointer_as_index %buffer : memref<?xi32> -> index
  %past = arith.addi %begin, %bytes : index
  %address = arith.index_cast %past : index to i64
  %end = llvm.inttoptr %address : i64 to !llvm.ptr
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %tail = llvm.getelementptr %end[-4] : (!llvm.ptr) -> !llvm.ptr, i32
    %sevens = arith.constant dense<7> : vector<4xi32>
    llvm.store %sevens, %tail : vector<4xi32>, !llvm.ptr
    gpu.terminator
  }
  return
}

func.func private @show(%buffer: memref<?xi32>, %from: index) {
  %c0 = arith.constant 0 : index
  %part = memref.subview %buffer[%from] [4] [1] : memref<?xi32> to memref<4xi32, strided<[1], offset: ?>>
  %copy = memref.alloca() : memref<4xi32>
  gpu.memcpy %copy, %part : memref<4xi32>, memref<4xi32, strided<[1], offset: ?>>
  %values = vector.load %copy[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %values : vector<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %small = gpu.alloc (%c4) : memref<?xi32>
  call @fill_tail(%small) : (memref<?xi32>) -> ()

  %size = arith.constant 4194304 : index
  %large = gpu.alloc (%size) : memref<?xi32>
  call @fill_tail(%large) : (memref<?xi32>) -> ()
  %tail = arith.subi %size, %c4 : index
  call @show(%large, %tail) : (memref<?xi32>, index) -> ()

  %table = memref.alloca() : memref<1xmemref<?xi32>>
  memref.store %small, %table[%c0] : memref<1xmemref<?xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %buffer = memref.load %table[%c0] : memref<1xmemref<?xi32>>
    %nine = arith.constant 9 : i32
    memref.store %nine, %buffer[%c1] : memref<?xi32>
    gpu.terminator
  }
  call @show(%small, %c0) : (memref<?xi32>, index) -> ()
  return
}
