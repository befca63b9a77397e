// Views with different strides interleave, and meet in one element.
// ARGS: --sanitize
// EXIT: 1

!From = memref<2xi32, strided<[4]>>
!To = memref<2xi32, strided<[?], offset: ?>>

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  // CHECK: ( 0, 0, 2, 3, 4, 4, 6, 7 )
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%start: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %all = memref.alloc() : memref<8xi32>
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  vector.store %steps, %all[%c0] : memref<8xi32>, vector<8xi32>
  %from = memref.subview %all[0] [2] [4] : memref<8xi32> to !From
  %step = arith.divui %c4, %start : index
  %to = memref.subview %all[%start] [2] [%step] : memref<8xi32> to !To
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy: index [1] {{.*}} [1]
  memref.copy %from, %to : !From to !To
  %result = vector.load %all[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %result : vector<8xi32>
  return
}

// CHECK-NOT: error:
