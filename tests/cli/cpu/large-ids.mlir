// In a large kernel, threads know their ids whatever the block's shape, which only the run gives.
// RUN: %python %inputs/repeat.py %s > large.mlir
// RUN: %runner large.mlir --device=cpu --input=0 --input=0 --input=3 --input=2 --output=arg0:- \
// RUN:   | FileCheck %s
// CHECK: 2x2x3xindex=0,1,2,10,11,12,100,101,102,110,111,112

// Its buffers may overlap, but it has no fast version beside the general one.
// RUN: %runner compile large.mlir --target=cpu --emit=obj -o large.o --dump-dir=stages
// RUN: cat stages/*kernel-llvm*.ll | FileCheck %s --check-prefix=VERSIONS --implicit-check-not=_fast
// VERSIONS: @main_kernel.entry =

func.func @main(%out: memref<2x2x3xindex>, %other: memref<1xindex>, %width: index, %rest: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %ten = arith.constant 10 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%x, %y, %z) in (%sx = %width, %sy = %rest, %sz = %rest) {
    %base = memref.load %other[%zero] : memref<1xindex>
    %a = arith.muli %z, %ten : index
    %b = arith.addi %a, %y : index
    %c = arith.muli %b, %ten : index
    %d = arith.addi %c, %x : index
    %digits = arith.addi %d, %base : index
    REPEAT 100 gpu.barrier
    memref.store %digits, %out[%z, %y, %x] : memref<2x2x3xindex>
    gpu.terminator
  }
  return
}
