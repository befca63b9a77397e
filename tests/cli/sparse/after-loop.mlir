// cuSPARSE's work comes after all of a loop's launches, though some were held back for a graph.

// RUN: LD_LIBRARY_PATH=%fakes:%fakes/sparse/lib %cuda %s
// RUN: grep ^cuGraphLaunch calls
// RUN: awk '/^cuLaunchKernel/ { ++n } /^cuGraphLaunch/ { n += $2 } /^cusparseSpMV( |$)/ { print n }' \
// RUN:   calls | FileCheck %s --match-full-lines
// CHECK: 10007
// CHECK-NEXT: 20014

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %count = arith.constant 10007 : index
  %zero = arith.constant 0 : i32
  %indices = memref.alloca() : memref<1xi32>
  memref.store %zero, %indices[%c0] : memref<1xi32>
  %x = gpu.alloc () : memref<1xf32>
  %y = gpu.alloc () : memref<1xf32>
  %room = gpu.alloc () : memref<1024xi8>
  %a = gpu.create_coo %c1, %c1, %c1, %indices, %indices, %x
      : memref<1xi32>, memref<1xi32>, memref<1xf32>
  %dx = gpu.create_dn_tensor %x, %c1 : index into memref<1xf32>
  %dy = gpu.create_dn_tensor %y, %c1 : index into memref<1xf32>
  scf.for %round = %c0 to %c2 step %c1 {
    scf.for %i = %c0 to %count step %c1 {
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                 threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
        %one = arith.constant 1.0 : f32
        memref.store %one, %x[%tx] : memref<1xf32>
        gpu.terminator
      }
    }
    gpu.spmv %a, %dx, %dy, %room : memref<1024xi8> into f32
  }
  return
}
