// A scan with decoupled look-back. Each block publishes its own value with the flag 1, adds up its
// predecessors' until it finds a prefix, and publishes its own prefix with the flag 2.

gpu.module @kernels {
  gpu.func @scan(%states: memref<6xi32>, %out: memref<6xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %three = arith.constant 3 : i32
    %block = gpu.block_id x
    %has_predecessor = arith.cmpi ne, %block, %c0 : index
    %before = scf.if %has_predecessor -> i32 {
      %partial = arith.constant 5 : i32
      %0 = memref.atomic_rmw assign %partial, %states[%block] : (i32, memref<6xi32>) -> i32
      %found:2 = scf.while (%at = %block, %sum = %zero) : (index, i32) -> (index, i32) {
        %previous = arith.subi %at, %c1 : index
        %state = memref.atomic_rmw addi %zero, %states[%previous] : (i32, memref<6xi32>) -> i32
        %flag = arith.andi %state, %three : i32
        %value = arith.shrui %state, %two : i32
        %is_empty = arith.cmpi eq, %flag, %zero : i32
        %next = arith.select %is_empty, %at, %previous : index
        %new_sum = arith.addi %sum, %value : i32
        %goes_on = arith.cmpi ult, %flag, %two : i32
        scf.condition(%goes_on) %next, %new_sum : index, i32
      } do {
      ^bb0(%at: index, %sum: i32):
        scf.yield %at, %sum : index, i32
      }
      scf.yield %found#1 : i32
    } else {
      scf.yield %zero : i32
    }
    %prefix = arith.addi %before, %one : i32
    %shifted = arith.shli %prefix, %two : i32
    %state = arith.ori %shifted, %two : i32
    %1 = memref.atomic_rmw assign %state, %states[%block] : (i32, memref<6xi32>) -> i32
    memref.store %prefix, %out[%block] : memref<6xi32>
    gpu.return
  }
}
