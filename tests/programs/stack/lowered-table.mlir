// An llvm.alloca whose address is stored lives until its function returns.

// CHECK: 0
// CHECK-NEXT: 2
func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %table = llvm.alloca %c3 x !llvm.ptr : (i64) -> !llvm.ptr
  scf.for %i = %c0 to %c3 step %c1 : i64 {
    %cell = llvm.alloca %c1 x i64 : (i64) -> !llvm.ptr
    llvm.store %i, %cell : i64, !llvm.ptr
    %entry = llvm.getelementptr %table[%i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.ptr
    llvm.store %cell, %entry : !llvm.ptr, !llvm.ptr
  }
  %c2 = arith.constant 2 : i64
  scf.for %i = %c0 to %c3 step %c2 : i64 {
    %entry = llvm.getelementptr %table[%i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.ptr
    %cell = llvm.load %entry : !llvm.ptr -> !llvm.ptr
    %x = llvm.load %cell : !llvm.ptr -> i64
    vector.print %x : i64
  }
  return
}
