// For Together.cpp, which has two copies of this. `-D NAME=...` names the function.

// Adds `%step` to each element on a stream, within a task, and fails if that is 0.
func.func @${NAME}(%data: memref<256xi32>, %step: i32) {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i32
  %task = async.execute {
    %start = gpu.wait async
    %end = gpu.launch async [%start]
        blocks(%bx, %by, %bz) in (%gx = %c16, %gy = %c1, %gz = %c1)
        threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
      %i = gpu.global_id x
      %old = memref.load %data[%i] : memref<256xi32>
      %new = arith.addi %old, %step : i32
      memref.store %new, %data[%i] : memref<256xi32>
      gpu.terminator
    }
    gpu.wait [%end]
    async.yield
  }
  %moves = arith.cmpi ne, %step, %zero : i32
  cf.assert %moves, "${NAME} has no step"
  async.await %task : !async.token
  return
}

// Counts itself in, and returns once another program has done so too.
func.func @${NAME}Meets(%count: memref<i32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %first = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
  scf.while : () -> () {
    %now = memref.atomic_rmw addi %zero, %count[] : (i32, memref<i32>) -> i32
    %isAlone = arith.cmpi eq, %now, %one : i32
    scf.condition(%isAlone)
  } do {
    scf.yield
  }
  return
}
