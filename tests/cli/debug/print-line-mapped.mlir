// A line keeps its values, and gains a thread, where --map-to-gpu makes a kernel of it.

// RUN: %runner %s --device cpu --print-line 16 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: %runner %s --device cpu --map-to-gpu --print-line 16 --print-line 21 2>&1 | FileCheck %s
// HOST-COUNT-4: line 16: %square =
// CHECK-NOT: warning
// CHECK:     line 16, thread [0,0,0] of block [0,0,0]: %square = 4
// CHECK:     line 21, thread [0,0,0] of block [0,0,0]: %x = 4

#same = affine_map<(i) -> (i)>
memref.global @numbers : memref<4xi32> = dense<[2, 3, 4, 5]>
func.func @main() {
  %numbers = memref.get_global @numbers : memref<4xi32>
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%numbers : memref<4xi32>) {
  ^bb0(%x: i32):
    %square = arith.muli %x, %x : i32
    linalg.yield %square : i32
  }

  affine.for %i = 0 to 4 {
    %x = affine.load %numbers[%i] : memref<4xi32>
    affine.store %x, %numbers[%i] : memref<4xi32>
  }
  return
}
