// Each trip of a kernel's loop makes a stack buffer, and keeps it in a table.
// UNSUPPORTED: vulkan
// CHECK: 19900
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 200 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %table = memref.alloca() : memref<200xmemref<index>>
    scf.for %i = %c0 to %count step %c1 {
      %cell = memref.alloca() : memref<index>
      memref.store %i, %cell[] : memref<index>
      memref.store %cell, %table[%i] : memref<200xmemref<index>>
    }
    %sum = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %c0) -> index {
      %cell = memref.load %table[%i] : memref<200xmemref<index>>
      %value = memref.load %cell[] : memref<index>
      %next = arith.addi %so_far, %value : index
      scf.yield %next : index
    }
    gpu.printf "%ld\n", %sum : index
    gpu.terminator
  }
  return
}
