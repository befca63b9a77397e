// In a kernel, the ends of a `linalg.copy` share an element.
// ARGS: --sanitize
// REQUIRES: cpu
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
  %c1 = arith.constant 1 : index
  %all = memref.alloc() : memref<8xi32>
  %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  vector.store %steps, %all[%c0] : memref<8xi32>, vector<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %from = memref.subview %all[0] [4] [1] : memref<8xi32> to !From
    %to = memref.subview %all[%start] [4] [1] : memref<8xi32> to !To
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy: {{.*}} thread [0,0,0]
    linalg.copy ins(%from : !From) outs(%to : !To)
    gpu.terminator
  }
  %result = vector.load %all[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %result : vector<8xi32>
  return
}

// CHECK-NOT: error:
