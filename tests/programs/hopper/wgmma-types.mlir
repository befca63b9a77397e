// wgmma on each type, with negation, saturation and an ignored accumulator. The operands are
// pseudo-random, so the sums round. Each line has thread 37's first register and a checksum of all
// the results' bits, as an H200 gives them.
// REQUIRES: cpu || wgmma
// ARGS: --block 128

!Words = memref<1024xi32, #gpu.address_space<workgroup>>
!F32 = !llvm.struct<(f32, f32, f32, f32)>
// Integers, or pairs of f16.
!Bits = !llvm.struct<(i32, i32, i32, i32)>
#n8k8 = #nvvm.shape<m = 64, n = 8, k = 8>
#n8k16 = #nvvm.shape<m = 64, n = 8, k = 16>
#n8k32 = #nvvm.shape<m = 64, n = 8, k = 32>
#n16k16 = #nvvm.shape<m = 64, n = 16, k = 16>
#n16k32 = #nvvm.shape<m = 64, n = 16, k = 32>

gpu.module @kernels {
  func.func @hash(%x: i32) -> i32 {
    %factor = arith.constant 0x2545F491 : i32
    %once = arith.muli %x, %factor : i32
    %low, %high = arith.mului_extended %once, %factor : i32
    %mixed = arith.xori %low, %high : i32
    return %mixed : i32
  }

  // Fills the operands, and returns their descriptors: K-major, with no swizzle.
  func.func @prepare(%words: !Words, %random: i32, %set: i32) -> (i64, i64) {
    %c128 = arith.constant 128 : index
    %c1024 = arith.constant 1024 : index
    %thread = gpu.thread_id x
    scf.for %i = %thread to %c1024 step %c128 {
      %number = arith.index_cast %i : index to i32
      %noise = func.call @hash(%number) : (i32) -> i32
      %kept = arith.andi %noise, %random : i32
      %word = arith.ori %kept, %set : i32
      memref.store %word, %words[%i] : !Words
    }
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    gpu.barrier
    %start = memref.extract_aligned_pointer_as_index %words : !Words -> index
    %units = affine.apply affine_map<(start) -> (start mod 262144 floordiv 16)>(%start)
    %base = arith.index_cast %units : index to i64
    %layout_a = arith.constant 0x1000080000 : i64
    %layout_b = arith.constant 0x1000080080 : i64
    %a = arith.addi %base, %layout_a : i64
    %b = arith.addi %base, %layout_b : i64
    return %a, %b : i64, i64
  }

  // Prints the four registers at `slot`.
  func.func @report(%case: index, %slot: !llvm.ptr) {
    %c37 = arith.constant 37 : i32
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %registers = llvm.load %slot : !llvm.ptr -> vector<4xi32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %own = scf.for %i = %c0 to %c4 step %c1 iter_args(%so_far = %thread) -> i32 {
      %register = vector.extract %registers[%i] : i32 from vector<4xi32>
      %added = arith.addi %so_far, %register : i32
      %mixed = func.call @hash(%added) : (i32) -> i32
      scf.yield %mixed : i32
    }
    %all = gpu.all_reduce add %own uniform {} : (i32) -> i32
    %reports = arith.cmpi eq, %thread, %c37 : i32
    scf.if %reports {
      %first = vector.extract %registers[0] : i32 from vector<4xi32>
      gpu.printf "%ld: %08x %08x\n", %case, %first, %all : index, i32, i32
    }
    return
  }

  // The bits of the operands' words that are random, those that are set, and the accumulator's.
  memref.global "private" constant @cases : memref<11x3xi32> = dense<[
    [0x8FFF8FFF, 0x30003000, 0x3F8CCCCD], [0x8FFF8FFF, 0x30003000, 0x7FC00000],
    [0x81FF81FF, 0x3E003E00, 0x3F8CCCCD], [0x81FFFFFF, 0x3E000000, 0x3F8CCCCD],
    [0xBFBFBFBF, 0x00000000, 0x3F8CCCCD], [0xBFBFBFBF, 0x00000000, 0x3F8CCCCD],
    [0x8FFF8FFF, 0x30003000, 0x3C67B8CD], [0xBFBFBFBF, 0x00000000, 0x3C67B8CD],
    [0xFFFFFFFF, 0x00000000, 0x7FFFF000], [0xFFFFFFFF, 0x00000000, 0x7FFFF000],
    [0xFFFFFFFF, 0x00000000, 0x7FFFF000]
  ]>

  gpu.func @types() workgroup(%words: !Words {llvm.align = 128}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %count = arith.constant 11 : index
    %one = arith.constant 1 : i32
    %slot = llvm.alloca %one x vector<4xi32> : (i32) -> !llvm.ptr
    %cases = memref.get_global @cases : memref<11x3xi32>
    scf.for %case = %c0 to %count step %c1 {
      %row = vector.load %cases[%case, %c0] : memref<11x3xi32>, vector<3xi32>
      %random, %set, %initial = vector.to_elements %row : vector<3xi32>
      %a, %b = func.call @prepare(%words, %random, %set) : (!Words, i32, i32) -> (i64, i64)
      %four = vector.broadcast %initial : i32 to vector<4xi32>
      llvm.store %four, %slot : vector<4xi32>, !llvm.ptr
      %floats = llvm.load %slot : !llvm.ptr -> !F32
      %bits = llvm.load %slot : !llvm.ptr -> !Bits
      nvvm.wgmma.fence.aligned
      %results:2 = scf.index_switch %case -> !F32, !Bits
      case 0 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k16, D [<f32>, <one>],
          A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 1 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k16, D [<f32>, <zero>],
          A [<f16>, <neg>, <row>], B [<f16>, <one>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 2 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k16, D [<f32>, <one>],
          A [<bf16>, <one>, <row>], B [<bf16>, <neg>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 3 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k8, D [<f32>, <one>],
          A [<tf32>, <neg>, <row>], B [<tf32>, <neg>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 4 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k32, D [<f32>, <one>],
          A [<e4m3>, <one>, <row>], B [<e4m3>, <one>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 5 {
        %d = nvvm.wgmma.mma_async %a, %b, %floats, #n8k32, D [<f32>, <one>],
          A [<e5m2>, <neg>, <row>], B [<e4m3>, <one>, <col>] : !F32 -> !F32
        scf.yield %d, %bits : !F32, !Bits
      } case 6 {
        %d = nvvm.wgmma.mma_async %a, %b, %bits, #n16k16, D [<f16>, <one>],
          A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !Bits -> !Bits
        scf.yield %floats, %d : !F32, !Bits
      } case 7 {
        %d = nvvm.wgmma.mma_async %a, %b, %bits, #n16k32, D [<f16>, <one>],
          A [<e4m3>, <one>, <row>], B [<e5m2>, <one>, <col>] : !Bits -> !Bits
        scf.yield %floats, %d : !F32, !Bits
      } case 8 {
        %d = nvvm.wgmma.mma_async %a, %b, %bits, #n8k32, D [<s32>, <one>],
          A [<s8>, <one>, <row>], B [<s8>, <one>, <col>] : !Bits -> !Bits
        scf.yield %floats, %d : !F32, !Bits
      } case 9 {
        %d = nvvm.wgmma.mma_async %a, %b, %bits, #n8k32, D [<s32>, <one>, <satfinite>],
          A [<s8>, <one>, <row>], B [<u8>, <one>, <col>] : !Bits -> !Bits
        scf.yield %floats, %d : !F32, !Bits
      } default {
        %d = nvvm.wgmma.mma_async %a, %b, %bits, #n8k32, D [<s32>, <zero>],
          A [<u8>, <one>, <row>], B [<u8>, <one>, <col>] : !Bits -> !Bits
        scf.yield %floats, %d : !F32, !Bits
      }
      nvvm.wgmma.commit.group.sync.aligned
      nvvm.wgmma.wait.group.sync.aligned 0
      %floating = arith.constant 6 : index
      %is_f32 = arith.cmpi ult, %case, %floating : index
      scf.if %is_f32 {
        llvm.store %results#0, %slot : !F32, !llvm.ptr
      } else {
        llvm.store %results#1, %slot : !Bits, !llvm.ptr
      }
      func.call @report(%case, %slot) : (index, !llvm.ptr) -> ()
    }
    gpu.return
  }
}

// CHECK: 0: c0d91846 541219e4
// CHECK-NEXT: 1: 40fc4b7a 5ba1b041
// CHECK-NEXT: 2: 404a226e 88378082
// CHECK-NEXT: 3: 3edcb5f8 7b262534
// CHECK-NEXT: 4: 3f030800 6e78b9de
// CHECK-NEXT: 5: 3f9fc000 02531e66
// CHECK-NEXT: 6: 3d88c83e fa9ef793
// CHECK-NEXT: 7: 3e1bb6e6 de2fa3b5
// CHECK-NEXT: 8: 7fff84cf a7d07b43
// CHECK-NEXT: 9: 7fffffff 7e384fc4
// CHECK-NEXT: 10: 0006c8cf 470faf35
