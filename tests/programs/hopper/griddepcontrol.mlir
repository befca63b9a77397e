// Each launch lets the next one start early, and waits for the last one before it reads.
// REQUIRES: cpu || tma

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %rows = memref.alloc() : memref<5x4xi32>
  linalg.fill ins(%one : i32) outs(%rows : memref<5x4xi32>)
  scf.for %row = %c0 to %c4 step %c1 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
      nvvm.griddepcontrol launch_dependents
      %own = gpu.global_id x
      %opposite = affine.apply affine_map<(i) -> (3 - i)>(%own)
      %next = arith.addi %row, %c1 : index
      %factor = arith.index_cast %own : index to i32
      nvvm.griddepcontrol wait
      %old = memref.load %rows[%row, %opposite] : memref<5x4xi32>
      %product = arith.muli %old, %factor : i32
      %new = arith.addi %product, %one : i32
      memref.store %new, %rows[%next, %own] : memref<5x4xi32>
      gpu.terminator
    }
  }
  // CHECK: ( 1, 10, 13, 4 )
  %last = vector.load %rows[%c4, %c0] : memref<5x4xi32>, vector<4xi32>
  vector.print %last : vector<4xi32>
  return
}
