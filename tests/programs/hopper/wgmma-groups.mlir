// Groups of wgmma end in order, and a wait leaves the latest ones in flight. The second warpgroup
// works on its own operands, at its own pace. All of A is 1 and all of B the warpgroup's number
// plus 1. B grows by 2 after a wait that frees it.
// REQUIRES: cpu || wgmma
// ARGS: --block 256 --input 0 --output arg0:-
// CHECK: 2x3xf32=64,16,16,96,32,16

!Tiles = memref<2x2x64xf16, #gpu.address_space<workgroup>>
!N8 = !llvm.struct<(f32, f32, f32, f32)>
!N24 = !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32)>
#n8 = #nvvm.shape<m = 64, n = 8, k = 16>
#n24 = #nvvm.shape<m = 64, n = 24, k = 16>

gpu.module @kernels {
  // Sets an operand's 8x8 tile, with the warpgroup's own barrier on both sides.
  func.func @fill(%tiles: !Tiles, %operand: index, %value: f16) {
    %size = arith.constant 128 : i32
    %c64 = arith.constant 64 : index
    %thread = gpu.thread_id x
    %group = affine.apply affine_map<(t) -> (t floordiv 128)>(%thread)
    %element = affine.apply affine_map<(t) -> (t mod 128)>(%thread)
    %id = arith.index_cast %group : index to i32
    %writes = arith.cmpi ult, %element, %c64 : index
    nvvm.barrier id = %id number_of_threads = %size
    scf.if %writes {
      memref.store %value, %tiles[%group, %operand, %element] : !Tiles
      nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}
    }
    nvvm.barrier id = %id number_of_threads = %size
    return
  }

  gpu.func @groups(%out: memref<2x3xf32>) workgroup(%tiles: !Tiles {llvm.align = 128}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f16
    %three = arith.constant 3.0 : f16
    %thread = gpu.thread_id x
    %group = affine.apply affine_map<(t) -> (t floordiv 128)>(%thread)
    %number = arith.index_cast %group : index to i32
    %as_half = arith.sitofp %number : i32 to f16
    %first_b = arith.addf %as_half, %one : f16
    %second_b = arith.addf %as_half, %three : f16
    func.call @fill(%tiles, %c0, %one) : (!Tiles, index, f16) -> ()
    func.call @fill(%tiles, %c1, %first_b) : (!Tiles, index, f16) -> ()

    // With offsets of zero, an operand repeats one tile.
    %start = memref.extract_aligned_pointer_as_index %tiles : !Tiles -> index
    %units = affine.apply affine_map<(s, g) -> (s mod 262144 floordiv 16 + g * 16)>(%start, %group)
    %to_b = arith.constant 8 : i64
    %a = arith.index_cast %units : index to i64
    %b = arith.addi %a, %to_b : i64
    %zeros8 = llvm.mlir.zero : !N8
    %zeros24 = llvm.mlir.zero : !N24

    nvvm.wgmma.fence.aligned
    %x = nvvm.wgmma.mma_async %a, %b, %zeros8, #n8, D [<f32>, <one>],
      A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !N8 -> !N8
    nvvm.wgmma.commit.group.sync.aligned
    %y = nvvm.wgmma.mma_async %a, %a, %zeros24, #n24, D [<f32>, <one>],
      A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !N24 -> !N24
    nvvm.wgmma.commit.group.sync.aligned
    // An empty group counts too.
    nvvm.wgmma.commit.group.sync.aligned
    nvvm.wgmma.wait.group.sync.aligned 2

    %early = llvm.extractvalue %x[3] : !N8
    func.call @fill(%tiles, %c1, %second_b) : (!Tiles, index, f16) -> ()
    nvvm.wgmma.fence.aligned
    %z = nvvm.wgmma.mma_async %a, %b, %x, #n8, D [<f32>, <one>],
      A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !N8 -> !N8
    nvvm.wgmma.commit.group.sync.aligned
    nvvm.wgmma.wait.group.sync.aligned 0

    %late = llvm.extractvalue %z[0] : !N8
    %wide = llvm.extractvalue %y[11] : !N24
    %in_group = affine.apply affine_map<(t) -> (127 - t mod 128)>(%thread)
    %reports = arith.cmpi eq, %in_group, %c0 : index
    scf.if %reports {
      %row = vector.from_elements %late, %early, %wide : vector<3xf32>
      vector.store %row, %out[%group, %c0] : memref<2x3xf32>, vector<3xf32>
    }
    gpu.return
  }
}
