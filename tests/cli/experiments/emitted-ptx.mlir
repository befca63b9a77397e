// `--emit ptx` shows the code that runs, whether or not -e names the function.

// RUN: %runner compile %s --target h100 --emit ptx -o all.ptx
// RUN: %runner compile %s --target h100 --emit ptx -e twice | diff - all.ptx
// RUN: FileCheck %s < all.ptx
// CHECK:     .entry twice_kernel(
// CHECK-NOT: ld.global.v
// CHECK:     .entry twice_kernel_fast(
// CHECK:     ld.global.v

// Other code may launch the kernels of bitcode, so those assume nothing.
// RUN: %runner compile %s --target h100 --emit bitcode --dump-dir bitcode -o all.bc
// RUN: cat bitcode/*kernel-llvm*.ll | grep ^define | count 1

func.func @twice(%rows: memref<128x4xf32>) {
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) {
    %c0 = arith.constant 0 : index
    %row = vector.load %rows[%tx, %c0] : memref<128x4xf32>, vector<4xf32>
    %sum = arith.addf %row, %row : vector<4xf32>
    vector.store %sum, %rows[%tx, %c0] : memref<128x4xf32>, vector<4xf32>
    gpu.terminator
  }
  return
}
