// A thread that the runtime did not start belongs to the run whose function it calls.

llvm.func @pthread_create(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @pthread_join(i64, !llvm.ptr) -> i32

func.func @work() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc() : memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %answer = arith.constant 42 : i32
    memref.store %answer, %buffer[%tx] : memref<1xi32>
    gpu.terminator
  }
  %value = memref.load %buffer[%c0] : memref<1xi32>
  // CHECK: 42
  vector.print %value : i32
  memref.dealloc %buffer : memref<1xi32>
  return
}

func.func @main() {
  %null = llvm.mlir.zero : !llvm.ptr
  %one = arith.constant 1 : i64
  %slot = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %work = func.constant @work : () -> ()
  %start = builtin.unrealized_conversion_cast %work : () -> () to !llvm.ptr
  %created = llvm.call @pthread_create(%slot, %null, %start, %null)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
  %thread = llvm.load %slot : !llvm.ptr -> i64
  %joined = llvm.call @pthread_join(%thread, %null) : (i64, !llvm.ptr) -> i32
  // CHECK-NEXT: joined
  vector.print str "joined\n"
  return
}
