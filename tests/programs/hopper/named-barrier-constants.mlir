// A producer warp arrives at a named barrier whose id and count are constants.
// REQUIRES: cuda || cpu

!S = memref<32xi32, #gpu.address_space<workgroup>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %i1 = arith.constant 1 : i32
  %i64 = arith.constant 64 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%s : !S) {
    %producer = arith.cmpi uge, %tx, %c32 : index
    scf.if %producer {
      %k = arith.subi %tx, %c32 : index
      %x = arith.index_cast %tx : index to i32
      memref.store %x, %s[%k] : !S
      nvvm.barrier.arrive id = %i1 number_of_threads = %i64
    } else {
      nvvm.barrier id = %i1 number_of_threads = %i64
      %me = arith.cmpi eq, %tx, %c7 : index
      scf.if %me {
        %x = memref.load %s[%tx] : !S
        // CHECK: consumed 39
        gpu.printf "consumed %d\n", %x : i32
      }
    }
    gpu.terminator
  }
  return
}
