// Padding is not read: that of a struct, of an element, or of a transfer past the end.
// ARGS: --sanitize
// REQUIRES: cpu

!Pair = !llvm.struct<(i8, i32)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2_i24 = arith.constant 2 : i24
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c1_i8 = arith.constant 1 : i8
  %out = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %pair = llvm.alloca %c1_i32 x !Pair : (i32) -> !llvm.ptr
    %second = llvm.getelementptr %pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !Pair
    llvm.store %c1_i8, %pair : i8, !llvm.ptr
    llvm.store %c1_i32, %second : i32, !llvm.ptr
    %members = llvm.load %pair : !llvm.ptr -> !Pair
    %one = llvm.extractvalue %members[1] : !Pair

    %odd = memref.alloca() : memref<2xi24>
    linalg.fill ins(%c2_i24 : i24) outs(%odd : memref<2xi24>)
    %narrow = vector.load %odd[%c0] : memref<2xi24>, vector<2xi24>
    %wide = arith.extui %narrow : vector<2xi24> to vector<2xi32>
    %five = vector.reduction <add>, %wide, %one : vector<2xi32> into i32

    %rows = memref.alloca() : memref<2x3xi32>
    %tens = arith.constant dense<10> : vector<4x4xi32>
    vector.transfer_write %tens, %rows[%c1, %c0] : vector<4x4xi32>, memref<2x3xi32>
    %tile = vector.transfer_read %rows[%c1, %tx], %c0_i32 : memref<2x3xi32>, vector<4x4xi32>
    %value = vector.multi_reduction <add>, %tile, %five [0, 1] : vector<4x4xi32> to i32
    memref.store %value, %out[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<i32>
  vector.print %result : i32
  // CHECK: {{^}}35
  return
}
