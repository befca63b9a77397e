// An integer of 384 bits takes 48 bytes, and the argument after it is where the host puts it.

func.func @launch(%wide: i384, %next: i32) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %low = arith.trunci %wide : i384 to i32
    gpu.printf "%d %d\n", %low, %next : i32, i32
    gpu.terminator
  }
  return
}

func.func @main() {
  %wide = arith.constant 7 : i384
  %next = arith.constant 9 : i32
  // CHECK: 7 9
  call @launch(%wide, %next) : (i384, i32) -> ()
  return
}
