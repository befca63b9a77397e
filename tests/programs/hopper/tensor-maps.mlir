// TMA loads, stores and additions through each kind of tensor map. Each case prints a checksum of
// what it leaves, and some also the layout in workgroup memory. The results are an H200's.
// REQUIRES: cpu || tma

// The columns are: the op (0 loads, 1 stores, 2 adds); the CUtensorMapDataType; the rank; the
// tensor's sizes; the box; the element strides; the coordinates; the interleave; the swizzle; the
// fill; the offset of the tile; the bytes that a load brings; and how many lines of it to show.
!Cases = memref<46x29xi32>
memref.global "private" constant @cases : !Cases = dense<[
  // 0: Loads of each rank and element size, within the tensor and across its edges.
  [0,0,1, 1001,1,1,1,1, 48,1,1,1,1, 1,1,1,1,1, 976,0,0,0,0, 0,0,0, 0,48,0],
  [0,1,2, 40,9,1,1,1, 16,4,1,1,1, 1,1,1,1,1, -8,-1,0,0,0, 0,0,0, 0,128,1],
  [0,3,3, 12,5,4,1,1, 8,3,2,1,1, 1,1,1,1,1, 8,3,-1,0,0, 0,0,0, 0,192,0],
  [0,4,4, 6,5,4,3,1, 4,2,3,2,1, 1,1,1,1,1, 2,-1,2,1,0, 0,0,0, 0,384,0],
  [0,7,5, 8,3,4,3,5, 4,2,3,2,2, 1,1,1,1,1, 4,2,-1,1,3, 0,0,0, 0,384,0],
  [0,7,2, 8,8,1,1,1, 8,2,1,1,1, 1,1,1,1,1, 400,-300,0,0,0, 0,0,0, 0,64,0],
  // 6: NaN fill, for f16, f32, f64 and bf16.
  [0,6,2, 24,4,1,1,1, 32,2,1,1,1, 1,1,1,1,1, -8,3,0,0,0, 0,0,1, 0,128,1],
  [0,7,2, 8,4,1,1,1, 16,2,1,1,1, 1,1,1,1,1, -4,3,0,0,0, 0,0,1, 0,128,1],
  [0,8,2, 4,4,1,1,1, 8,2,1,1,1, 1,1,1,1,1, -2,3,0,0,0, 0,0,1, 0,128,0],
  [0,9,2, 16,4,1,1,1, 32,2,1,1,1, 1,1,1,1,1, -8,3,0,0,0, 0,0,1, 0,128,0],
  // 10: f32 with flushing, and tf32 without and with it. Loads round to tf32, and flush nothing.
  [0,10,2, 32,32,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,12,0,0,0, 0,0,0, 0,1024,0],
  [0,11,2, 32,32,1,1,1, 32,32,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,0,0, 0,4096,0],
  [0,12,2, 32,32,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,12,0,0,0, 0,0,0, 0,1024,0],
  // 13: Each swizzle.
  [0,6,2, 16,32,1,1,1, 16,16,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,1,0, 0,512,1],
  [0,6,2, 32,32,1,1,1, 32,16,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,2,0, 0,1024,2],
  [0,6,2, 64,32,1,1,1, 64,16,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,3,0, 0,2048,2],
  [0,0,3, 256,5,6,1,1, 128,3,5,1,1, 1,1,1,1,1, 144,-1,2,0,0, 0,3,0, 0,1920,0],
  // 17: The tile does not start where the pattern does.
  [0,6,2, 16,32,1,1,1, 16,12,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,1,0, 128,384,2],
  [0,6,2, 32,32,1,1,1, 32,16,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,2,0, 384,1024,0],
  [0,6,2, 64,32,1,1,1, 64,9,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,3,0, 128,1152,2],
  // 20: Rows that are narrower than the swizzle are padded to it.
  [0,6,2, 8,32,1,1,1, 8,16,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,1,0, 0,256,2],
  [0,6,2, 16,32,1,1,1, 16,8,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,2,0, 0,256,2],
  [0,6,2, 32,32,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,3,0, 0,512,2],
  [0,6,2, 24,32,1,1,1, 24,8,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,3,0, 0,384,2],
  // 24: Element strides. The innermost one is ignored.
  [0,3,2, 8,16,1,1,1, 8,7,1,1,1, 1,3,1,1,1, 0,1,0,0,0, 0,0,0, 0,96,1],
  [0,3,3, 4,8,8,1,1, 4,4,5,1,1, 1,2,2,1,1, 0,-1,4,0,0, 0,0,0, 0,96,1],
  [0,3,2, 32,8,1,1,1, 16,2,1,1,1, 2,1,1,1,1, 0,0,0,0,0, 0,0,0, 0,128,1],
  // 27: Interleaves. Axis 0 counts groups of 16 or 32 bytes, and the last but one has no box.
  [0,6,3, 8,6,4,1,1, 8,3,2,1,1, 1,1,1,1,1, 2,1,1,0,0, 1,0,0, 0,256,1],
  [0,6,4, 16,3,4,2,1, 8,2,2,2,1, 2,1,1,1,1, 0,0,0,0,0, 1,0,0, 0,256,1],
  [0,6,3, 16,6,4,1,1, 16,2,2,1,1, 1,1,1,1,1, 0,1,1,0,0, 2,1,0, 0,1024,1],
  // 30: Stores of each rank. The edges clip them, but the innermost only to a multiple of 16 bytes.
  [1,0,1, 1001,1,1,1,1, 48,1,1,1,1, 1,1,1,1,1, 976,0,0,0,0, 0,0,0, 0,0,0],
  [1,1,2, 40,9,1,1,1, 16,4,1,1,1, 1,1,1,1,1, 32,7,0,0,0, 0,0,0, 0,0,0],
  [1,3,3, 12,5,4,1,1, 8,3,2,1,1, 1,1,1,1,1, 8,3,1,0,0, 0,0,0, 0,0,0],
  [1,4,4, 6,5,4,3,1, 4,2,3,2,1, 1,1,1,1,1, 2,1,2,1,0, 0,0,0, 0,0,0],
  [1,7,5, 8,3,4,3,5, 4,2,3,2,2, 1,1,1,1,1, 4,2,1,1,3, 0,0,0, 0,0,0],
  // 35: Stores with swizzles, a narrow row, strides and tf32.
  [1,6,2, 16,32,1,1,1, 16,12,1,1,1, 1,1,1,1,1, 0,3,0,0,0, 0,1,0, 128,0,0],
  [1,6,2, 32,32,1,1,1, 32,16,1,1,1, 1,1,1,1,1, 0,20,0,0,0, 0,2,0, 0,0,0],
  [1,6,2, 128,32,1,1,1, 64,16,1,1,1, 1,1,1,1,1, 72,1,0,0,0, 0,3,0, 640,0,0],
  [1,6,2, 32,32,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,0,0,0,0, 0,3,0, 0,0,0],
  [1,3,2, 8,16,1,1,1, 8,7,1,1,1, 1,3,1,1,1, 0,1,0,0,0, 0,0,0, 0,0,0],
  [1,11,2, 32,32,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,12,0,0,0, 0,0,0, 0,0,0],
  // 41: Additions of each rank.
  [2,2,1, 101,1,1,1,1, 12,1,1,1,1, 1,1,1,1,1, 92,0,0,0,0, 0,0,0, 0,0,0],
  [2,3,2, 32,9,1,1,1, 32,8,1,1,1, 1,1,1,1,1, 0,3,0,0,0, 0,3,0, 0,0,0],
  [2,4,3, 6,5,4,1,1, 4,3,2,1,1, 1,1,1,1,1, 4,3,1,0,0, 0,0,0, 0,0,0],
  [2,3,4, 8,5,4,3,1, 4,2,3,2,1, 1,1,1,1,1, 4,1,2,1,0, 0,0,0, 0,0,0],
  [2,3,5, 8,3,4,3,5, 4,2,3,2,2, 1,1,1,1,1, 4,2,1,1,3, 0,0,0, 0,0,0]
]>

!Shared = !llvm.ptr<3>
!Tile = memref<1024xi32>
!Tensor = memref<4096xi32>
!Map = memref<128xi8>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 1024} : vector<1024xi32>

  gpu.func @copy(%encoded: !Map, %words: !Tile, %op: i32, %rank: i32, %at: vector<5xi32>,
                 %offset: i32, %bytes: i32) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c10 = arith.constant 10 : i32
    %c128 = arith.constant 128 : i32
    %c1024 = arith.constant 1024 : i32
    %tile = llvm.mlir.addressof @tile : !Shared
    scf.for %i = %c0 to %c1024 step %c1 : i32 {
      %index = arith.index_cast %i : i32 to index
      %word = memref.load %words[%index] : !Tile
      %slot = llvm.getelementptr %tile[%i] : (!Shared, i32) -> !Shared, i32
      llvm.store %word, %slot : i32, !Shared
    }
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}

    // The host has written over the last case's map.
    %start = memref.extract_aligned_pointer_as_index %encoded : !Map -> index
    %address = arith.index_cast %start : index to i64
    %m = llvm.inttoptr %address : i64 to !llvm.ptr
    nvvm.fence.proxy.acquire #nvvm.mem_scope<sys> %m, %c128

    %b = llvm.mlir.addressof @barrier : !Shared
    nvvm.mbarrier.init %b, %c1 : !Shared, i32
    nvvm.mbarrier.arrive.expect_tx %b, %bytes : !Shared, i32
    %box = llvm.getelementptr %tile[%offset] : (!Shared, i32) -> !Shared, i8
    %to = llvm.addrspacecast %box : !Shared to !llvm.ptr<7>
    %v, %w, %x, %y, %z = vector.to_elements %at : vector<5xi32>
    %tens = arith.muli %op, %c10 : i32
    %digits = arith.addi %tens, %rank : i32
    %form = arith.index_cast %digits : i32 to index
    scf.index_switch %form
    case 1 {
      nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %b, box[%v] : !llvm.ptr<7>, !llvm.ptr
      scf.yield
    } case 2 {
      nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %b, box[%v, %w]
        : !llvm.ptr<7>, !llvm.ptr
      scf.yield
    } case 3 {
      nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %b, box[%v, %w, %x]
        : !llvm.ptr<7>, !llvm.ptr
      scf.yield
    } case 4 {
      nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %b, box[%v, %w, %x, %y]
        : !llvm.ptr<7>, !llvm.ptr
      scf.yield
    } case 5 {
      nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %m, %b, box[%v, %w, %x, %y, %z]
        : !llvm.ptr<7>, !llvm.ptr
      scf.yield
    } case 11 {
      nvvm.cp.async.bulk.tensor.global.shared.cta %m, %box, box[%v] : !llvm.ptr, !Shared
      scf.yield
    } case 12 {
      nvvm.cp.async.bulk.tensor.global.shared.cta %m, %box, box[%v, %w] : !llvm.ptr, !Shared
      scf.yield
    } case 13 {
      nvvm.cp.async.bulk.tensor.global.shared.cta %m, %box, box[%v, %w, %x] : !llvm.ptr, !Shared
      scf.yield
    } case 14 {
      nvvm.cp.async.bulk.tensor.global.shared.cta %m, %box, box[%v, %w, %x, %y] : !llvm.ptr, !Shared
      scf.yield
    } case 15 {
      nvvm.cp.async.bulk.tensor.global.shared.cta %m, %box, box[%v, %w, %x, %y, %z]
        : !llvm.ptr, !Shared
      scf.yield
    } case 21 {
      nvvm.cp.async.bulk.tensor.reduce %m, %box, box[%v]
        {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !Shared
      scf.yield
    } case 22 {
      nvvm.cp.async.bulk.tensor.reduce %m, %box, box[%v, %w]
        {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !Shared
      scf.yield
    } case 23 {
      nvvm.cp.async.bulk.tensor.reduce %m, %box, box[%v, %w, %x]
        {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !Shared
      scf.yield
    } case 24 {
      nvvm.cp.async.bulk.tensor.reduce %m, %box, box[%v, %w, %x, %y]
        {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !Shared
      scf.yield
    } default {
      nvvm.cp.async.bulk.tensor.reduce %m, %box, box[%v, %w, %x, %y, %z]
        {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !Shared
    }
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    nvvm.mbarrier.try_wait.parity %b, %c0, %c1024 : !Shared, i32, i32

    scf.for %i = %c0 to %c1024 step %c1 : i32 {
      %index = arith.index_cast %i : i32 to index
      %slot = llvm.getelementptr %tile[%i] : (!Shared, i32) -> !Shared, i32
      %word = llvm.load %slot : !Shared -> i32
      memref.store %word, %words[%index] : !Tile
    }
    gpu.return
  }
}

// A word's upper half is `sign` times the number of its 16 bytes, from 1. The rest is noise.
func.func @fill(%words: memref<?xi32>, %sign: i32) {
  linalg.map outs(%words : memref<?xi32>) (%old: i32) {
    %i = linalg.index 0 : index
    %upper = affine.apply affine_map<(i) -> ((i floordiv 4 + 1) * 65536)>(%i)
    %lower = affine.apply affine_map<(i) -> ((i * 12289 + 4096) mod 65521)>(%i)
    %chunk = arith.index_cast %upper : index to i32
    %noise = arith.index_cast %lower : index to i32
    %signed = arith.muli %chunk, %sign : i32
    %word = arith.ori %signed, %noise : i32
    linalg.yield %word : i32
  }
  return
}

func.func @checksum(%words: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factor = arith.constant 1000003 : i32
  %size = memref.dim %words, %c0 : memref<?xi32>
  %checksum = scf.for %i = %c0 to %size step %c1 iter_args(%so_far = %factor) -> i32 {
    %word = memref.load %words[%i] : memref<?xi32>
    %low, %high = arith.mului_extended %so_far, %factor : i32
    %mixed = arith.xori %low, %high : i32
    %sum = arith.addi %mixed, %word : i32
    scf.yield %sum : i32
  }
  return %checksum : i32
}

// Encodes a dense tensor's map.
func.func @encode(%case: vector<29xi32>, %tensor: !Tensor, %map: !Map) {
  %f:29 = vector.to_elements %case : vector<29xi32>
  %element_bytes = arith.constant dense<[1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4]> : vector<13xi64>
  %type = arith.index_cast %f#1 : i32 to index
  %unit = vector.extract %element_bytes[%type] : i64 from vector<13xi64>
  %narrow_sizes = vector.shuffle %case, %case [3, 4, 5, 6, 7] : vector<29xi32>, vector<29xi32>
  %sizes = arith.extui %narrow_sizes : vector<5xi32> to vector<5xi64>
  %n:5 = vector.to_elements %sizes : vector<5xi64>
  %s1 = arith.muli %unit, %n#0 : i64
  %s2 = arith.muli %s1, %n#1 : i64
  %s3 = arith.muli %s2, %n#2 : i64
  %s4 = arith.muli %s3, %n#3 : i64
  %shape = vector.from_elements %n#0, %n#1, %n#2, %n#3, %n#4, %s1, %s2, %s3, %s4 : vector<9xi64>

  %one = arith.constant 1 : i32
  %no_promotion = arith.constant 0 : i32
  %p_case = llvm.alloca %one x vector<29xi32> : (i32) -> !llvm.ptr
  %p_sizes = llvm.alloca %one x vector<9xi64> : (i32) -> !llvm.ptr
  llvm.store %case, %p_case : vector<29xi32>, !llvm.ptr
  llvm.store %shape, %p_sizes : vector<9xi64>, !llvm.ptr
  %p_strides = llvm.getelementptr %p_sizes[5] : (!llvm.ptr) -> !llvm.ptr, i64
  %p_box = llvm.getelementptr %p_case[8] : (!llvm.ptr) -> !llvm.ptr, i32
  %p_steps = llvm.getelementptr %p_case[13] : (!llvm.ptr) -> !llvm.ptr, i32
  %encoded = memref.alloca() {alignment = 128} : !Map
  %p_encoded = memref.extract_aligned_pointer_as_index %encoded : !Map -> index
  %p_tensor = memref.extract_aligned_pointer_as_index %tensor : !Tensor -> index
  call @mgpuTensorMapEncodeTiled(%p_encoded, %f#1, %f#2, %p_tensor, %p_sizes, %p_strides, %p_box,
                                 %p_steps, %f#23, %f#24, %no_promotion, %f#25)
    : (index, i32, i32, index, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i32, i32, i32, i32) -> ()
  gpu.memcpy %map, %encoded : !Map, !Map
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %plus = arith.constant 1 : i32
  %minus = arith.constant -1 : i32
  %cases = memref.get_global @cases : !Cases
  %count = memref.dim %cases, %c0 : !Cases
  %tile = memref.alloc() : !Tile
  %host = memref.alloc() : !Tensor
  %tensor = gpu.alloc () : !Tensor
  %map = gpu.alloc () : !Map
  %any_tile = memref.cast %tile : !Tile to memref<?xi32>
  %any_host = memref.cast %host : !Tensor to memref<?xi32>
  scf.for %i = %c0 to %count step %c1 {
    %case = vector.load %cases[%i, %c0] : !Cases, vector<29xi32>
    %f:29 = vector.to_elements %case : vector<29xi32>
    %at = vector.from_elements %f#18, %f#19, %f#20, %f#21, %f#22 : vector<5xi32>
    func.call @fill(%any_tile, %minus) : (memref<?xi32>, i32) -> ()
    func.call @fill(%any_host, %plus) : (memref<?xi32>, i32) -> ()
    gpu.memcpy %tensor, %host : !Tensor, !Tensor
    func.call @encode(%case, %tensor, %map) : (vector<29xi32>, !Tensor, !Map) -> ()
    gpu.launch_func @kernels::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%map : !Map, %tile : !Tile, %f#0 : i32, %f#2 : i32, %at : vector<5xi32>, %f#26 : i32,
           %f#27 : i32)
    gpu.memcpy %host, %tensor : !Tensor, !Tensor

    %of_tile = func.call @checksum(%any_tile) : (memref<?xi32>) -> i32
    %of_tensor = func.call @checksum(%any_host) : (memref<?xi32>) -> i32
    %both = arith.xori %of_tile, %of_tensor : i32
    %number = arith.index_cast %i : index to i32
    %summary = vector.from_elements %number, %both : vector<2xi32>
    vector.print %summary : vector<2xi32>
    // A line has the number of each 16 bytes in 256. Those that are untouched are negative.
    %lines = arith.index_cast %f#28 : i32 to index
    %halves = memref.reinterpret_cast %tile to offset: [0], sizes: [16, 16], strides: [64, 4]
      : !Tile to memref<16x16xi32, strided<[64, 4]>>
    scf.for %line = %c0 to %lines step %c1 {
      %c16 = arith.constant dense<16> : vector<16xi32>
      %words = vector.transfer_read %halves[%line, %c0], %plus
        : memref<16x16xi32, strided<[64, 4]>>, vector<16xi32>
      %numbers = arith.shrsi %words, %c16 : vector<16xi32>
      vector.print %numbers : vector<16xi32>
    }
  }
  return
}

func.func private @mgpuTensorMapEncodeTiled(index, i32, i32, index, !llvm.ptr, !llvm.ptr, !llvm.ptr,
                                            !llvm.ptr, i32, i32, i32, i32)

// CHECK: ( 0, 913734141 )
// CHECK-NEXT: ( 1, 1701903623 )
// CHECK-NEXT: ( 0, 0, 0, 1, 0, 6, 0, 11, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 2, 2043417925 )
// CHECK-NEXT: ( 3, -874741548 )
// CHECK-NEXT: ( 4, 448823843 )
// CHECK-NEXT: ( 5, -1847017843 )
// CHECK-NEXT: ( 6, -1747797551 )
// CHECK-NEXT: ( 32759, 10, 11, 12, 32759, 32759, 32759, 32759, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 7, -1432764963 )
// CHECK-NEXT: ( 32759, 7, 8, 32759, 32759, 32759, 32759, 32759, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 8, -1432764963 )
// CHECK-NEXT: ( 9, -1432764963 )
// CHECK-NEXT: ( 10, -126591845 )
// CHECK-NEXT: ( 11, 842782259 )
// CHECK-NEXT: ( 12, 1264250277 )
// CHECK-NEXT: ( 13, 473459757 )
// CHECK-NEXT: ( 1, 2, 3, 4, 5, 6, 7, 8, 10, 9, 12, 11, 14, 13, 16, 15 )
// CHECK-NEXT: ( 14, 2072100668 )
// CHECK-NEXT: ( 1, 2, 3, 4, 5, 6, 7, 8, 10, 9, 12, 11, 14, 13, 16, 15 )
// CHECK-NEXT: ( 19, 20, 17, 18, 23, 24, 21, 22, 28, 27, 26, 25, 32, 31, 30, 29 )
// CHECK-NEXT: ( 15, 1629680842 )
// CHECK-NEXT: ( 1, 2, 3, 4, 5, 6, 7, 8, 10, 9, 12, 11, 14, 13, 16, 15 )
// CHECK-NEXT: ( 19, 20, 17, 18, 23, 24, 21, 22, 28, 27, 26, 25, 32, 31, 30, 29 )
// CHECK-NEXT: ( 16, -180273387 )
// CHECK-NEXT: ( 17, 1408886761 )
// CHECK-NEXT: ( -1, -2, -3, -4, -5, -6, -7, -8, 2, 1, 4, 3, 6, 5, 8, 7 )
// CHECK-NEXT: ( 9, 10, 11, 12, 13, 14, 15, 16, 18, 17, 20, 19, 22, 21, 24, 23 )
// CHECK-NEXT: ( 18, -968288296 )
// CHECK-NEXT: ( 19, 2093496074 )
// CHECK-NEXT: ( -1, -2, -3, -4, -5, -6, -7, -8, 2, 1, 4, 3, 6, 5, 8, 7 )
// CHECK-NEXT: ( 11, 12, 9, 10, 15, 16, 13, 14, 20, 19, 18, 17, 24, 23, 22, 21 )
// CHECK-NEXT: ( 20, 430903909 )
// CHECK-NEXT: ( 1, -2, 2, -4, 3, -6, 4, -8, -9, 5, -11, 6, -13, 7, -15, 8 )
// CHECK-NEXT: ( 9, -18, 10, -20, 11, -22, 12, -24, -25, 13, -27, 14, -29, 15, -31, 16 )
// CHECK-NEXT: ( 21, -1080689772 )
// CHECK-NEXT: ( 1, 2, -3, -4, 3, 4, -7, -8, 6, 5, -11, -12, 8, 7, -15, -16 )
// CHECK-NEXT: ( -17, -18, 9, 10, -21, -22, 11, 12, -25, -26, 14, 13, -29, -30, 16, 15 )
// CHECK-NEXT: ( 22, 918324391 )
// CHECK-NEXT: ( 1, 2, 3, 4, -5, -6, -7, -8, 6, 5, 8, 7, -13, -14, -15, -16 )
// CHECK-NEXT: ( 11, 12, 9, 10, -21, -22, -23, -24, 16, 15, 14, 13, -29, -30, -31, -32 )
// CHECK-NEXT: ( 23, -980099440 )
// CHECK-NEXT: ( 1, 2, 3, -4, -5, -6, -7, -8, 5, 4, -11, 6, -13, -14, -15, -16 )
// CHECK-NEXT: ( 9, -18, 7, 8, -21, -22, -23, -24, -25, 12, 11, 10, -29, -30, -31, -32 )
// CHECK-NEXT: ( 24, -1839501395 )
// CHECK-NEXT: ( 3, 4, 9, 10, 15, 16, -7, -8, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 25, -552306639 )
// CHECK-NEXT: ( 0, 34, 0, 50, 0, 0, -7, -8, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 26, 1599516867 )
// CHECK-NEXT: ( 1, 2, 3, 4, 9, 10, 11, 12, -9, -10, -11, -12, -13, -14, -15, -16 )
// CHECK-NEXT: ( 27, 430657586 )
// CHECK-NEXT: ( 10, 11, 12, 13, 14, 15, 0, 0, 16, 17, 18, 19, 20, 21, 0, 0 )
// CHECK-NEXT: ( 28, 1832885716 )
// CHECK-NEXT: ( 1, 3, 5, 7, 3, 5, 7, 9, 25, 27, 29, 31, 27, 29, 31, 33 )
// CHECK-NEXT: ( 29, -1892029698 )
// CHECK-NEXT: ( 15, 16, 17, 18, 19, 20, 21, 22, 24, 23, 26, 25, 28, 27, 30, 29 )
// CHECK-NEXT: ( 30, 1469585711 )
// CHECK-NEXT: ( 31, 395483554 )
// CHECK-NEXT: ( 32, 1093729297 )
// CHECK-NEXT: ( 33, -1048096270 )
// CHECK-NEXT: ( 34, 1350293369 )
// CHECK-NEXT: ( 35, -972211776 )
// CHECK-NEXT: ( 36, -2083419848 )
// CHECK-NEXT: ( 37, -750328226 )
// CHECK-NEXT: ( 38, -1264141864 )
// CHECK-NEXT: ( 39, -1107669444 )
// CHECK-NEXT: ( 40, 2097024868 )
// CHECK-NEXT: ( 41, -64901003 )
// CHECK-NEXT: ( 42, 865272993 )
// CHECK-NEXT: ( 43, 2138113259 )
// CHECK-NEXT: ( 44, -784607432 )
// CHECK-NEXT: ( 45, 1767704091 )
