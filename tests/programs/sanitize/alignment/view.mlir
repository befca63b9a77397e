// A view of floats starts in the middle of a word.
// ARGS: --sanitize
// EXIT: 1

func.func @main() {
  %right = arith.constant 4 : index
  %wrong = arith.constant 2 : index
  // CHECK: ( 7, 7 )
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%shift: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bytes = memref.alloc() {alignment = 16} : memref<16xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // CHECK-DAG: :[[@LINE+2]]:{{[0-9]+}}: error: misaligned access:
    // CHECK-DAG: needs a multiple of 4 bytes, but its address is 2 past one
    %floats = memref.view %bytes[%shift][] : memref<16xi8> to memref<2xf32>
    %sevens = arith.constant dense<7.0> : vector<2xf32>
    vector.store %sevens, %floats[%c0] : memref<2xf32>, vector<2xf32>
    gpu.terminator
  }
  %written = memref.view %bytes[%shift][] : memref<16xi8> to memref<2xf32>
  %copy = memref.alloca() : memref<2xf32>
  memref.copy %written, %copy : memref<2xf32> to memref<2xf32>
  %result = vector.load %copy[%c0] : memref<2xf32>, vector<2xf32>
  vector.print %result : vector<2xf32>
  return
}

// CHECK-NOT: error:
