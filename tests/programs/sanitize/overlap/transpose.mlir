// A matrix cannot be transposed in place by a copy, unless it has one element.
// ARGS: --sanitize
// EXIT: 1

!Matrix = memref<?x?xf32>
!Turned = memref<?x?xf32, strided<[1, ?]>>

func.func @main() {
  %right = arith.constant 1 : index
  %wrong = arith.constant 2 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%size: index) {
  %matrix = memref.alloc(%size, %size) : !Matrix
  %turned = memref.transpose %matrix (i, j) -> (j, i) : !Matrix to !Turned
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy:
  memref.copy %turned, %matrix : !Turned to !Matrix
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
