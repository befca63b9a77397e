// The unspecified elements of a `tensor.empty` may be read, though its buffer is private.
// ARGS: --sanitize

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c7_i32 = arith.constant 7 : i32
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %empty = tensor.empty() : tensor<4xi32>
    %part = tensor.insert %c7_i32 into %empty[%tx] : tensor<4xi32>
    %lanes = vector.transfer_read %part[%c0], %c0_i32 : tensor<4xi32>, vector<4xi32>
    %value = vector.extract %lanes[0] : i32 from vector<4xi32>
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  // CHECK: {{^}}7
  return
}
