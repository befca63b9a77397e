// A tensor map of i8 should have the element type 0, a constant predicate should be in a register,
// and a fragment of one register should be translated. A wgmma on b1 should say .and.popc.

// RUN: split-file %s parts
// RUN: mlir-opt parts/map.mlir
// RUN: { mlir-opt parts/map.mlir --convert-nvgpu-to-nvvm || true; } > map
// RUN: not grep 'llvm.call @mgpuTensorMapEncodeTiledMemref.*%0, ' map
// RUN: mlir-opt parts/predicate.mlir --convert-nvvm-to-llvm | mlir-translate --mlir-to-llvmir \
// RUN:   | llc -mtriple=nvptx64 -mcpu=sm_90 | grep '@0 mbarrier.init'
// RUN: mlir-opt parts/fragment.mlir
// RUN: { mlir-translate parts/fragment.mlir --mlir-to-llvmir || true; } > fragment.ll
// RUN: not grep 'store i32' fragment.ll
// RUN: mlir-opt parts/bits.mlir --convert-nvvm-to-llvm | grep 's32.b1.b1 '

//--- map.mlir
!Map = !nvgpu.tensormap.descriptor<tensor = memref<16xi8, 3>, swizzle = none, l2promo = none,
                                   oob = zero, interleave = none>
func.func @describe(%bytes: memref<*xi8>, %size: index) -> !Map {
  %map = nvgpu.tma.create.descriptor %bytes box[%size] : memref<*xi8> -> !Map
  return %map : !Map
}

//--- predicate.mlir
llvm.func @init(%barrier: !llvm.ptr<3>, %count: i32) {
  %never = llvm.mlir.constant(false) : i1
  nvvm.mbarrier.init %barrier, %count, predicate = %never : !llvm.ptr<3>, i32, i1
  llvm.return
}

//--- fragment.mlir
llvm.func @load(%from: !llvm.ptr<3>, %stride: i32) -> !llvm.struct<(i32)> {
  %b = nvvm.wmma.load %from, %stride {frag = #nvvm.mma_frag<b>, eltype = #nvvm.mma_type<s8>,
    layout = #nvvm.mma_layout<row>, m = 32 : i32, n = 8 : i32, k = 16 : i32}
    : (!llvm.ptr<3>) -> !llvm.struct<(i32)>
  %word = llvm.extractvalue %b[0] : !llvm.struct<(i32)>
  llvm.store %word, %from : i32, !llvm.ptr<3>
  llvm.return %b : !llvm.struct<(i32)>
}

//--- bits.mlir
!Sums = !llvm.struct<(i32, i32, i32, i32)>
llvm.func @count(%a: i64, %c: !Sums) -> !Sums {
  %d = nvvm.wgmma.mma_async %a, %a, %c, #nvvm.shape<m = 64, n = 8, k = 256>, D [<s32>, <one>],
      A [<b1>, <one>, <row>], B [<b1>, <one>, <col>] : !Sums -> !Sums
  llvm.return %d : !Sums
}
