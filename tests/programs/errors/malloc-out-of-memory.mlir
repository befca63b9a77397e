// Lowered IR uses what `malloc` returns unchecked. The crash that follows says so.
// EXIT: 1

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @puts(!llvm.ptr) -> i32

llvm.func @main() {
  %size = llvm.mlir.constant(1000000000000000 : i64) : i64
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  // CHECK: :[[# @LINE + 2]]:{{.*}} error: the host code crashed
  // CHECK: note: before that, there was not enough memory to allocate 1000000000000000 bytes
  llvm.store %size, %block : i64, !llvm.ptr
  %0 = llvm.call @puts(%block) : (!llvm.ptr) -> i32
  llvm.return
}
