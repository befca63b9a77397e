// On the host, the target of a copy starts at the last element of its source.
// ARGS: --sanitize
// EXIT: 1

!From = memref<4xi32, strided<[1]>>
!To = memref<4xi32, strided<[1], offset: ?>>

func.func @main() {
  %right = arith.constant 4 : index
  %wrong = arith.constant 3 : index
  // CHECK: ( 0, 1, 2, 3, 0, 1, 2, 3 )
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%start: index) {
  %c0 = arith.constant 0 : index
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: note: the buffer was allocated here
  %all = memref.alloc() : memref<8xi32>
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  vector.store %steps, %all[%c0] : memref<8xi32>, vector<8xi32>
  %from = memref.subview %all[0] [4] [1] : memref<8xi32> to !From
  %to = memref.subview %all[%start] [4] [1] : memref<8xi32> to !To
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy: index [0] {{.*}} [3]
  memref.copy %from, %to : !From to !To
  %result = vector.load %all[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %result : vector<8xi32>
  return
}

// CHECK-NOT: error:
