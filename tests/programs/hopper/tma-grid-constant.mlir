// A tensor map comes by value, as a grid constant. The kernel moves a box to the tensor's start.
// REQUIRES: cpu || tma
// ARGS: --input iota --output arg0:-
// CHECK: 16xi32=8,9,10,11,4,5,6,7,8,9,10,11,12,13,14,15

!Shared = !llvm.ptr<3>
!Encoded = !llvm.array<16 x i64>
!Words = memref<16xi32>

gpu.module @kernels {
  llvm.mlir.global internal @barrier() {addr_space = 3 : i32, alignment = 8} : i64
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 128} : vector<4xi32>

  llvm.func @move(%map: !llvm.ptr {llvm.byval = !Encoded, llvm.align = 64, nvvm.grid_constant})
      attributes {gpu.kernel, nvvm.kernel} {
    %c0 = llvm.mlir.constant(0 : i32) : i32
    %c1 = llvm.mlir.constant(1 : i32) : i32
    %c8 = llvm.mlir.constant(8 : i32) : i32
    %c16 = llvm.mlir.constant(16 : i32) : i32
    %b = llvm.mlir.addressof @barrier : !Shared
    %tile = llvm.mlir.addressof @tile : !Shared
    nvvm.prefetch tensormap, %map : !llvm.ptr
    nvvm.mbarrier.init %b, %c1 : !Shared, i32
    nvvm.mbarrier.arrive.expect_tx %b, %c16 : !Shared, i32
    nvvm.cp.async.bulk.tensor.shared.cluster.global %tile, %map, %b, box[%c8] {isCTAOnly = true}
      : !Shared, !llvm.ptr
    nvvm.mbarrier.try_wait.parity %b, %c0, %c16 : !Shared, i32, i32
    nvvm.cp.async.bulk.tensor.global.shared.cta %map, %tile, box[%c0] : !llvm.ptr, !Shared
    nvvm.cp.async.bulk.commit.group
    nvvm.cp.async.bulk.wait_group 0
    llvm.return
  }
}

llvm.mlir.global internal constant @size(16 : i64) : i64
llvm.mlir.global internal constant @box(4 : i32) : i32
llvm.mlir.global internal constant @step(1 : i32) : i32

func.func @main(%host: !Words) {
  %c1 = arith.constant 1 : index
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %int32 = arith.constant 3 : i32
  %words = gpu.alloc () : !Words
  gpu.memcpy %words, %host : !Words, !Words
  %start = memref.extract_aligned_pointer_as_index %words : !Words -> index
  %size = llvm.mlir.addressof @size : !llvm.ptr
  %box = llvm.mlir.addressof @box : !llvm.ptr
  %step = llvm.mlir.addressof @step : !llvm.ptr
  %slot = llvm.alloca %one x !Encoded {alignment = 128} : (i32) -> !llvm.ptr
  call @mgpuTensorMapEncodeTiled(%slot, %int32, %one, %start, %size, %size, %box, %step, %none,
                                 %none, %none, %none)
    : (!llvm.ptr, i32, i32, index, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i32, i32, i32, i32)
    -> ()
  %map = llvm.load %slot : !llvm.ptr -> !Encoded
  gpu.launch_func @kernels::@move blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    args(%map : !Encoded)
  gpu.memcpy %host, %words : !Words, !Words
  return
}

func.func private @mgpuTensorMapEncodeTiled(!llvm.ptr, i32, i32, index, !llvm.ptr, !llvm.ptr,
                                            !llvm.ptr, !llvm.ptr, i32, i32, i32, i32)
