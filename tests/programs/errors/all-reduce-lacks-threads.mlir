// A reduction over the block fails once it lacks a thread.
// EXIT: 1

func.func @main() {
  %all = arith.constant 64 : index
  %some = arith.constant 40 : index
  // CHECK: sum 64
  call @run(%all) : (index) -> ()
  // CHECK-NOT: sum
  call @run(%some) : (index) -> ()
  return
}

func.func @run(%arriving: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %arrives = arith.cmpi ult, %tx, %arriving : index
    scf.if %arrives {
      // CHECK: :[[@LINE+1]]:{{.*}} error: divergence: {{.*}} only 40 of the 64 threads
      %sum = gpu.all_reduce add %one {} : (i32) -> i32
      %is_first = arith.cmpi eq, %tx, %c0 : index
      scf.if %is_first {
        gpu.printf "sum %d\n", %sum : i32
      }
    }
    gpu.terminator
  }
  return
}
