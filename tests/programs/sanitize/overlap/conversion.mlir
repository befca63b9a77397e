// A `linalg.copy` widens elements into the bytes that it has yet to read.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 16 : index
  %wrong = arith.constant 12 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%start: index) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<20xi8>
  %narrow = memref.view %bytes[%start][] : memref<20xi8> to memref<4xi8>
  %wide = memref.view %bytes[%c0][] : memref<20xi8> to memref<4xi32>
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: overlapping copy: index [3] {{.*}} [0]
  linalg.copy ins(%narrow : memref<4xi8>) outs(%wide : memref<4xi32>)
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
