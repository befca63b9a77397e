// The words for a pattern are true of it, and the remedy can be applied.

// RUN: %runner analyze %s --device cpu --block 32 --json - > report
// RUN: %python -c 'import json; [print(r["line"], r.get("pattern"), r.get("remedy")) \
// RUN:   for r in sorted(json.load(open("report"))["results"], key=lambda r: r["line"]) \
// RUN:   if r["kind"] != "divergence"]' | FileCheck %s

!Tile = memref<32x32xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @patterns(%a: memref<4096xf32>, %b: memref<4096xf32>) workgroup(%tile: !Tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = gpu.thread_id x
    %odd = arith.andi %x, %c1 : index
    %far = affine.apply affine_map<(x) -> (x mod 8 * 64)>(%x)
    // CHECK: [[#@LINE+1]] Groups of 8 lanes read 4 bytes each, 256 bytes apart; the groups are alike.
    %value = memref.load %a[%far] : memref<4096xf32>
    // These four become one store, which padding by one element would split again.
    affine.for %j = 0 to 4 {
      // CHECK: [[#@LINE+1]] Consecutive lanes write 16 bytes each, {{.*}} Rows of 33 elements would not
      memref.store %value, %tile[%x, %j] : !Tile
    }
    gpu.barrier
    // CHECK: [[#@LINE+1]] Consecutive lanes read 4 bytes each, {{.*}} Rows of 33 elements would not
    %other = memref.load %tile[%x, %c1] : !Tile
    memref.store %other, %a[%x] : memref<4096xf32>
    %is_even = arith.cmpi eq, %odd, %c0 : index
    scf.if %is_even {
      // CHECK: [[#@LINE+2]] Consecutive lanes write 4 bytes each, side by side. Some between them are idle.
      // CHECK-SAME: Give the work to consecutive threads.
      memref.store %other, %b[%x] : memref<4096xf32>
    }
    gpu.return
  }
}
