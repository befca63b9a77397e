// The intrinsics, on a descriptor that is a pointer and on one of four words. Each has a range of
// 16 bytes, which the last two of six threads miss.
// REQUIRES: cpu
// ARGS: --target gfx1100 --sanitize --grid 1 --block 6 --input 6x6xi32=7 --input 4x6xf32=2
// ARGS: --output arg0:- --output arg1:-
// CHECK: 6x6xi32=7,7,7,7,0,0,0,0,0,0,7,7,7,7,8,12,7,7,0,4,7,7,7,7,0,4,8,12,7,7,7,7,7,7,0,0
// CHECK: 4x6xf32=2,6,10,14,2,2,2,4,8,12,2,2,2,6,10,14,2,2,2,4,8,12,2,2

gpu.module @kernels {
  func.func @describe(%address: index) -> (!llvm.ptr<8>, vector<4xi32>) {
    %bits = arith.index_cast %address : index to i64
    %base = llvm.inttoptr %bits : i64 to !llvm.ptr
    %stride = arith.constant 0 : i16
    %size = arith.constant 16 : i64
    %flags = arith.constant 0x31027000 : i32
    %pointer = rocdl.make.buffer.rsrc %base, %stride, %size, %flags : !llvm.ptr to !llvm.ptr<8>
    %high = arith.constant 0x3102700000000010 : i64
    %halves = vector.from_elements %bits, %high : vector<2xi64>
    %words = vector.bitcast %halves : vector<2xi64> to vector<4xi32>
    return %pointer, %words : !llvm.ptr<8>, vector<4xi32>
  }

  gpu.func @buffers(%integers: memref<6x6xi32>, %floats: memref<4x6xf32>) kernel {
    %thread = gpu.thread_id x
    %at = affine.apply affine_map<(t) -> (4 * t)>(%thread)
    %x = arith.index_cast %at : index to i32
    %y = arith.sitofp %x : i32 to f32
    %c0 = arith.constant 0 : i32
    %c7 = arith.constant 7 : i32
    // The second offset is not checked, so it can choose a row.
    %row1 = arith.constant 24 : i32
    %row2 = arith.constant 48 : i32
    %row3 = arith.constant 72 : i32
    %row4 = arith.constant 96 : i32

    %i = memref.extract_aligned_pointer_as_index %integers : memref<6x6xi32> -> index
    %p, %w = func.call @describe(%i) : (index) -> (!llvm.ptr<8>, vector<4xi32>)
    %0 = rocdl.raw.ptr.buffer.load %p, %x, %row1, %c0 : i32
    %1 = rocdl.raw.buffer.load %w, %x, %row1, %c0 : i32
    %none = arith.subi %0, %1 : i32
    rocdl.raw.ptr.buffer.store %x, %p, %x, %row1, %c0 : i32
    rocdl.raw.buffer.store %none, %w, %x, %row1, %c0 : i32
    rocdl.raw.ptr.buffer.atomic.smax %x, %p, %x, %row2, %c0 : i32
    rocdl.raw.buffer.atomic.smax %x, %w, %x, %row2, %c0 : i32
    rocdl.raw.ptr.buffer.atomic.umin %x, %p, %x, %row3, %c0 : i32
    rocdl.raw.buffer.atomic.umin %x, %w, %x, %row3, %c0 : i32
    %2 = rocdl.raw.ptr.buffer.atomic.cmpswap %c0, %c7, %p, %x, %row4, %c0 : i32
    %3 = rocdl.raw.buffer.atomic.cmpswap(%x, %c0, %w, %x, %row4, %c0) : i32, vector<4xi32>
    %sum = arith.addi %2, %3 : i32
    %top = arith.constant 0 : index
    %bottom = arith.constant 5 : index
    memref.store %0, %integers[%top, %thread] : memref<6x6xi32>
    memref.store %sum, %integers[%bottom, %thread] : memref<6x6xi32>

    %f = memref.extract_aligned_pointer_as_index %floats : memref<4x6xf32> -> index
    %q, %v = func.call @describe(%f) : (index) -> (!llvm.ptr<8>, vector<4xi32>)
    rocdl.raw.ptr.buffer.atomic.fadd %y, %q, %x, %c0, %c0 : f32
    rocdl.raw.ptr.buffer.atomic.fmax %y, %q, %x, %row1, %c0 : f32
    rocdl.raw.buffer.atomic.fadd %y, %v, %x, %row2, %c0 : f32
    rocdl.raw.buffer.atomic.fmax %y, %v, %x, %row3, %c0 : f32
    gpu.return
  }
}
