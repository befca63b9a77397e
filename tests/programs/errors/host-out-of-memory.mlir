// An allocation that fails is the error, and not the access that follows.
// EXIT: 1

func.func private @printMemrefI8(memref<*xi8>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  // CHECK: :[[# @LINE + 1]]:{{.*}} error: {{.*}} not enough memory for its 1000000000000000 bytes
  %huge = memref.alloc() : memref<1000000000000000xi8>
  memref.store %one, %huge[%c0] : memref<1000000000000000xi8>
  %first = memref.subview %huge[0] [1] [1] : memref<1000000000000000xi8> to memref<1xi8, strided<[1]>>
  %shown = memref.cast %first : memref<1xi8, strided<[1]>> to memref<*xi8>
  call @printMemrefI8(%shown) : (memref<*xi8>) -> ()
  return
}
