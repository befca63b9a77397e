// Two trips of a loop cannot each have the workgroup memory of one allocation.
// EXPECT-ERROR-LINE: 12
// CHECK: all trips get the same workgroup memory
!Shared = memref<2xi32, #gpu.address_space<workgroup>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %first = memref.alloca() : !Shared
    scf.for %i = %c1 to %c3 step %c1 iter_args(%last = %first) -> !Shared {
      %next = memref.alloca() : !Shared
      memref.copy %last, %next : !Shared to !Shared
      scf.yield %next : !Shared
    }
    gpu.terminator
  }
  return
}
