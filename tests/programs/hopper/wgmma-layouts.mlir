// wgmma reads its operands through each kind of descriptor. Each line has checksums of a product of
// small integers: with A and B K-major, A M-major, B N-major, and both. The results are an H200's.
// REQUIRES: cpu || wgmma
// ARGS: --block 128

!Halves = memref<20480xf16, #gpu.address_space<workgroup>>
!Sums = !llvm.struct<(
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32)>
#shape = #nvvm.shape<m = 64, n = 128, k = 16>

// The columns are the swizzle (1 is 128 bytes, 2 is 64, 3 is 32), the base offset, and in bytes the
// stride offset, the leading offset and the start.
!Cases = memref<16x5xi64>
gpu.module @kernels {
  memref.global "private" constant @cases : !Cases = dense<[
    [0, 0, 256, 128, 0], [0, 0, 128, 2048, 0], [0, 0, 272, 4112, 48], [0, 0, 0, 0, 0],
    [3, 0, 256, 512, 0], [2, 0, 512, 1024, 0], [1, 0, 1024, 2048, 0],
    // 7: A step along K, within the swizzle's rows.
    [2, 0, 512, 4096, 32], [1, 0, 2048, 1024, 96],
    // 9: A start that is not the pattern's, without and with a base offset.
    [3, 0, 256, 512, 128], [1, 0, 1024, 2048, 384], [3, 1, 256, 512, 128], [2, 3, 512, 1024, 384],
    [1, 3, 1024, 2048, 384],
    // 14: Offsets that are not multiples of the pattern, and rows that start in its last bytes.
    [1, 0, 1152, 2304, 0], [1, 0, 1024, 2048, 112]]>

  func.func @checksum(%sums: !Sums) -> i32 {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c64 = arith.constant 64 : i32
    %factor = arith.constant 1000003 : i32
    %slot = llvm.alloca %c1 x !Sums : (i32) -> !llvm.ptr
    llvm.store %sums, %slot : !Sums, !llvm.ptr
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %own = scf.for %i = %c0 to %c64 step %c1 iter_args(%so_far = %thread) -> i32 : i32 {
      %element = llvm.getelementptr %slot[%i] : (!llvm.ptr, i32) -> !llvm.ptr, f32
      %sum = llvm.load %element : !llvm.ptr -> f32
      %integer = arith.fptosi %sum : f32 to i32
      %added = arith.addi %so_far, %integer : i32
      %low, %high = arith.mului_extended %added, %factor : i32
      %mixed = arith.xori %low, %high : i32
      scf.yield %mixed : i32
    }
    %all = gpu.all_reduce add %own uniform {} : (i32) -> i32
    return %all : i32
  }

  gpu.func @layouts() workgroup(%halves: !Halves {llvm.align = 1024}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c128 = arith.constant 128 : index
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %size = memref.dim %halves, %c0 : !Halves
    scf.for %i = %thread to %size step %c128 {
      %square = arith.muli %i, %i : index
      %small = affine.apply affine_map<(square) -> (square mod 65521 mod 15 - 7)>(%square)
      %integer = arith.index_cast %small : index to i32
      %half = arith.sitofp %integer : i32 to f16
      memref.store %half, %halves[%i] : !Halves
    }
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    gpu.barrier

    %start = memref.extract_aligned_pointer_as_index %halves : !Halves -> index
    %units = affine.apply affine_map<(start) -> (start mod 262144 floordiv 16)>(%start)
    %base = arith.index_cast %units : index to i64
    %to_b = arith.constant 256 : i64
    %down = arith.constant dense<[0, 0, 4, 4, 4]> : vector<5xi64>
    %up = arith.constant dense<[62, 49, 32, 16, 0]> : vector<5xi64>
    %zeros = llvm.mlir.zero : !Sums
    %cases = memref.get_global @cases : !Cases
    %count = memref.dim %cases, %c0 : !Cases
    scf.for %i = %c0 to %count step %c1 {
      %row = vector.load %cases[%i, %c0] : !Cases, vector<5xi64>
      %scaled = arith.shrui %row, %down : vector<5xi64>
      %fields = arith.shli %scaled, %up : vector<5xi64>
      %a = vector.reduction <add>, %fields, %base : vector<5xi64> into i64
      %b = arith.addi %a, %to_b : i64
      scf.if %is_first {
        gpu.printf "%ld:", %i : index
      }
      scf.for %majors = %c0 to %c4 step %c1 {
        nvvm.wgmma.fence.aligned
        %sums = scf.index_switch %majors -> !Sums
        case 0 {
          %d = nvvm.wgmma.mma_async %a, %b, %zeros, #shape, D [<f32>, <one>],
            A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !Sums -> !Sums
          scf.yield %d : !Sums
        } case 1 {
          %d = nvvm.wgmma.mma_async %a, %b, %zeros, #shape, D [<f32>, <one>],
            A [<f16>, <one>, <col>], B [<f16>, <one>, <col>] : !Sums -> !Sums
          scf.yield %d : !Sums
        } case 2 {
          %d = nvvm.wgmma.mma_async %a, %b, %zeros, #shape, D [<f32>, <one>],
            A [<f16>, <one>, <row>], B [<f16>, <one>, <row>] : !Sums -> !Sums
          scf.yield %d : !Sums
        } default {
          %d = nvvm.wgmma.mma_async %a, %b, %zeros, #shape, D [<f32>, <one>],
            A [<f16>, <one>, <col>], B [<f16>, <one>, <row>] : !Sums -> !Sums
          scf.yield %d : !Sums
        }
        nvvm.wgmma.commit.group.sync.aligned
        nvvm.wgmma.wait.group.sync.aligned 0
        %checksum = func.call @checksum(%sums) : (!Sums) -> i32
        scf.if %is_first {
          gpu.printf " %08x", %checksum : i32
        }
      }
      scf.if %is_first {
        gpu.printf "\n"
      }
    }
    gpu.return
  }
}

// CHECK: 0: e6cbe2c5 bad929cb 39902301 3fbe02a8
// CHECK-NEXT: 1: cc1d89ed 5a1ebb26 f61dcf0b 62d27542
// CHECK-NEXT: 2: e1a1b351 fb1cc44d 0a77868f 439e6616
// CHECK-NEXT: 3: 4f4bd88b 01826843 a82d8e1d 6013a2ff
// CHECK-NEXT: 4: 883d9332 bfee5140 be188876 ab5d868c
// CHECK-NEXT: 5: babf2387 b4697ee3 26ba6241 e210a22c
// CHECK-NEXT: 6: 62f7f879 8355bd7b cf682219 099960ac
// CHECK-NEXT: 7: f2cb0e6f ab94db35 d3aea29e 0d3281e9
// CHECK-NEXT: 8: 7a069222 a44f17f1 db2f58f9 960b5319
// CHECK-NEXT: 9: e3350e79 ebed6f62 635705be 888d4d4a
// CHECK-NEXT: 10: facfd7d1 2496b818 462ee549 555bfac8
// CHECK-NEXT: 11: e3350e79 a2acbeeb 15942b12 1c272988
// CHECK-NEXT: 12: e9e17633 88a10018 d8161141 407519fe
// CHECK-NEXT: 13: 75d6ea17 1239cc87 701b10cb f7e5ccab
// CHECK-NEXT: 14: 55c46731 0d2f0a12 74d0d0fd 7ddc8b69
// CHECK-NEXT: 15: 1dbc8dc0 3ed534d0 582002bf 45544d0d
