// Each reduction of TMA, on each type that has it, combines the same 32 bytes with another 32.
// They hold zeros of both signs, subnormals, NaNs and ties. The results are an H200's.
// REQUIRES: cpu || tma

!Shared = !llvm.ptr<3>
!Words = memref<8xi32>
memref.global "private" constant @old : !Words = dense<[
  0x00000005, 0x80000000, 0x7FC07E01, 0x3F803C00, 0x00000009, 0xC0490FDB, 0xFFFFFFFF, 0x00400000]>

// The CUtensorMapDataType, its elements in 32 bytes, and its reductions as bits: add, min, max,
// inc, dec, and, or, xor.
!Types = memref<9x3xi32>
memref.global "private" constant @types : !Types = dense<[
  [2, 8, 0xFF], [3, 8, 0xE7], [4, 4, 0xE7], [5, 4, 0x06],  // u32, s32, u64, s64
  [6, 16, 0x07], [9, 16, 0x07], [7, 8, 0x01], [8, 4, 0x01],  // f16, bf16, f32, f64
  [10, 8, 0x01]  // f32 with flushing
]>

gpu.module @kernels {
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 128} : vector<8xi32>

  gpu.func @reduce(%encoded: memref<128xi8>, %kind: index) kernel {
    %c0 = arith.constant 0 : i32
    %c128 = arith.constant 128 : i32
    %new = arith.constant dense<[0x00000005, 0x00008000, 0x3F803C00, 0x3B801000,
                                 0x80000007, 0x7FC07E00, 0x00000002, 0x00200001]> : vector<8xi32>
    %t = llvm.mlir.addressof @tile : !Shared
    llvm.store %new, %t : vector<8xi32>, !Shared
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cluster>}
    %start = memref.extract_aligned_pointer_as_index %encoded : memref<128xi8> -> index
    %address = arith.index_cast %start : index to i64
    %m = llvm.inttoptr %address : i64 to !llvm.ptr
    nvvm.fence.proxy.acquire #nvvm.mem_scope<gpu> %m, %c128
    scf.index_switch %kind
    case 0 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<add>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 1 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<min>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 2 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<max>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 3 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<inc>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 4 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<dec>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 5 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<and>}
        : !llvm.ptr, !Shared
      scf.yield
    } case 6 {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<or>}
        : !llvm.ptr, !Shared
      scf.yield
    } default {
      nvvm.cp.async.bulk.tensor.reduce %m, %t, box[%c0] {redKind = #nvvm.tma_redux_kind<xor>}
        : !llvm.ptr, !Shared
    }
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0 {read}
    gpu.return
  }
}

func.func @encode(%type: i32, %elements: i32, %words: !Words, %map: memref<128xi8>) {
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  // Little-endian, it serves as the tensor's size and as the box's.
  %wide = arith.extui %elements : i32 to i64
  %size = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %step = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %wide, %size : i64, !llvm.ptr
  llvm.store %one, %step : i32, !llvm.ptr
  %encoded = memref.alloca() {alignment = 128} : memref<128xi8>
  %to = memref.extract_aligned_pointer_as_index %encoded : memref<128xi8> -> index
  %start = memref.extract_aligned_pointer_as_index %words : !Words -> index
  call @mgpuTensorMapEncodeTiled(%to, %type, %one, %start, %size, %size, %size, %step, %none, %none,
                                 %none, %none)
    : (index, i32, i32, index, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i32, i32, i32, i32) -> ()
  gpu.memcpy %map, %encoded : memref<128xi8>, memref<128xi8>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %old = memref.get_global @old : !Words
  %types = memref.get_global @types : !Types
  %words = gpu.alloc () : !Words
  %map = gpu.alloc () : memref<128xi8>
  %count = memref.dim %types, %c0 : !Types
  scf.for %i = %c0 to %count step %c1 {
    %row = vector.load %types[%i, %c0] : !Types, vector<3xi32>
    %type, %elements, %kinds = vector.to_elements %row : vector<3xi32>
    func.call @encode(%type, %elements, %words, %map) : (i32, i32, !Words, memref<128xi8>) -> ()
    scf.for %kind = %c0 to %c8 step %c1 {
      %bit = arith.index_cast %kind : index to i32
      %shifted = arith.shrui %kinds, %bit : i32
      %exists = arith.trunci %shifted : i32 to i1
      scf.if %exists {
        gpu.memcpy %words, %old : !Words, !Words
        gpu.launch_func @kernels::@reduce blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%map : memref<128xi8>, %kind : index)
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                   threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
          %all = vector.load %words[%c0] : !Words, vector<8xi32>
          %w:8 = vector.to_elements %all : vector<8xi32>
          gpu.printf "%d %d: %x %x %x %x %x %x %x %x\n", %type, %bit, %w#0, %w#1, %w#2, %w#3, %w#4,
            %w#5, %w#6, %w#7 : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32
          gpu.terminator
        }
      }
    }
  }
  return
}

func.func private @mgpuTensorMapEncodeTiled(index, i32, i32, index, !llvm.ptr, !llvm.ptr, !llvm.ptr,
                                            !llvm.ptr, i32, i32, i32, i32)

// CHECK: 2 0: a 80008000 bf40ba01 7b004c00 80000010 40098ddb 1 600001
// CHECK-NEXT: 2 1: 5 8000 3f803c00 3b801000 9 7fc07e00 2 200001
// CHECK-NEXT: 2 2: 5 80000000 7fc07e01 3f803c00 80000007 c0490fdb ffffffff 400000
// CHECK-NEXT: 2 3: 0 0 0 0 a 0 0 0
// CHECK-NEXT: 2 4: 4 8000 3f803c00 3b801000 8 7fc07e00 2 200001
// CHECK-NEXT: 2 5: 5 0 3f803c00 3b801000 1 40400e00 2 0
// CHECK-NEXT: 2 6: 5 80008000 7fc07e01 3f803c00 8000000f ffc97fdb ffffffff 600001
// CHECK-NEXT: 2 7: 0 80008000 40404201 4002c00 8000000e bf8971db fffffffd 600001
// CHECK-NEXT: 3 0: a 80008000 bf40ba01 7b004c00 80000010 40098ddb 1 600001
// CHECK-NEXT: 3 1: 5 80000000 3f803c00 3b801000 80000007 c0490fdb ffffffff 200001
// CHECK-NEXT: 3 2: 5 8000 7fc07e01 3f803c00 9 7fc07e00 2 400000
// CHECK-NEXT: 3 5: 5 0 3f803c00 3b801000 1 40400e00 2 0
// CHECK-NEXT: 3 6: 5 80008000 7fc07e01 3f803c00 8000000f ffc97fdb ffffffff 600001
// CHECK-NEXT: 3 7: 0 80008000 40404201 4002c00 8000000e bf8971db fffffffd 600001
// CHECK-NEXT: 4 0: a 80008000 bf40ba01 7b004c00 80000010 40098ddb 1 600002
// CHECK-NEXT: 4 1: 5 8000 3f803c00 3b801000 80000007 7fc07e00 2 200001
// CHECK-NEXT: 4 2: 5 80000000 7fc07e01 3f803c00 9 c0490fdb ffffffff 400000
// CHECK-NEXT: 4 5: 5 0 3f803c00 3b801000 1 40400e00 2 0
// CHECK-NEXT: 4 6: 5 80008000 7fc07e01 3f803c00 8000000f ffc97fdb ffffffff 600001
// CHECK-NEXT: 4 7: 0 80008000 40404201 4002c00 8000000e bf8971db fffffffd 600001
// CHECK-NEXT: 5 1: 5 80000000 3f803c00 3b801000 9 c0490fdb 2 200001
// CHECK-NEXT: 5 2: 5 8000 7fc07e01 3f803c00 80000007 7fc07e00 ffffffff 400000
// CHECK-NEXT: 6 0: a 0 7fff7fff 41a03c00 10 7fff7fff 7fff7fff 600001
// CHECK-NEXT: 6 1: 5 80008000 3f803c00 3b801000 80000007 c0490fdb 2 200000
// CHECK-NEXT: 6 2: 5 0 3f803c00 3f803c00 9 c0490fdb 2 400001
// CHECK-NEXT: 9 0: a 0 7fff7e01 3f803c00 10 7fff7e00 7fff7fff 600001
// CHECK-NEXT: 9 1: 5 80008000 3f803c00 3b801000 80000007 c0490fdb 2 200000
// CHECK-NEXT: 9 2: 5 0 3f807e01 3f803c00 9 c0497e00 2 400001
// CHECK-NEXT: 7 0: a 8000 7fffffff 3f80bc10 2 7fffffff 7fffffff 600001
// CHECK-NEXT: 8 0: 0 8000 7fc07e01 3f803c00 80000007 7fc07e00 40000000 440001
// CHECK-NEXT: 10 0: 0 0 7fffffff 3f80bc10 0 7fffffff 7fffffff 0
