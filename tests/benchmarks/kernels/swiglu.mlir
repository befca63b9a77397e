// silu(gate) * value, where a row holds the gates and then the values, a thread an element.

gpu.module @kernels {
  gpu.func @swiglu(%in: memref<?x?xf32>, %out: memref<?x?xf32>) kernel {
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f32
    %columns = memref.dim %out, %c1 : memref<?x?xf32>
    %row = gpu.block_id y
    %j = gpu.global_id x
    %inside = arith.cmpi ult, %j, %columns : index
    scf.if %inside {
      %k = arith.addi %columns, %j : index
      %gate = memref.load %in[%row, %j] : memref<?x?xf32>
      %value = memref.load %in[%row, %k] : memref<?x?xf32>
      %negated = arith.negf %gate : f32
      %power = math.exp %negated : f32
      %divisor = arith.addf %one, %power : f32
      %silu = arith.divf %gate, %divisor : f32
      %result = arith.mulf %silu, %value : f32
      memref.store %result, %out[%row, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
