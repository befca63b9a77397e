// What one thread writes to its private attribution, another does not have.
// ARGS: --sanitize
// REQUIRES: cpu
// EXIT: 1

!Own = memref<i32, #gpu.address_space<private>>

func.func @main() {
  %right = arith.constant 2 : index
  %wrong = arith.constant 1 : index
  // CHECK: done
  call @run(%right) : (index) -> ()
  call @run(%wrong) : (index) -> ()
  return
}

func.func @run(%writers: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7_i32 = arith.constant 7 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1)
             private(%own : !Own) {
    %writes = arith.cmpi ult, %tx, %writers : index
    scf.if %writes {
      memref.store %c7_i32, %own[] : !Own
    }
    gpu.barrier
    // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: uninitialized read: thread [1,0,0]
    %unused = memref.load %own[] : !Own
    gpu.terminator
  }
  gpu.wait
  vector.print str "done\n"
  return
}

// CHECK-NOT: error:
