// The GELU activation in its tanh form, a thread an element.

gpu.module @kernels {
  gpu.func @gelu(%in: memref<?xf32>, %out: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %linear = arith.constant 0.7978846 : f32
    %cubic = arith.constant 0.0356774 : f32
    %n = memref.dim %out, %c0 : memref<?xf32>
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = memref.load %in[%i] : memref<?xf32>
      %square = arith.mulf %x, %x : f32
      %scaled = arith.mulf %cubic, %square : f32
      %factor = arith.addf %linear, %scaled : f32
      %angle = arith.mulf %x, %factor : f32
      %tanh = math.tanh %angle : f32
      %gate = arith.addf %one, %tanh : f32
      %halved = arith.mulf %half, %x : f32
      %value = arith.mulf %halved, %gate : f32
      memref.store %value, %out[%i] : memref<?xf32>
    }
    gpu.return
  }
}
