// A stack buffer ends with its function.
// REQUIRES: cpu
// ARGS: --sanitize
// EXPECT-ERROR-LINE: 9
// CHECK: returns a buffer from memref.alloca
func.func @make() -> memref<?xi32> {
  %cell = memref.alloca() : memref<1xi32>
  %any = memref.cast %cell : memref<1xi32> to memref<?xi32>
  return %any : memref<?xi32>
}

func.func @main() {
  %buffer = call @make() : () -> memref<?xi32>
  return
}
