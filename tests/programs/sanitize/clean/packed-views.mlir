// A view may be off its alignment if it is only copied, or if each access says so.
// ARGS: --sanitize

func.func @main() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %bytes = memref.alloc() {alignment = 16} : memref<8xi8>
  %word = memref.view %bytes[%c1][] : memref<8xi8> to memref<i32>
  memref.store %seven, %word[] {alignment = 1} : memref<i32>

  %any = memref.cast %word : memref<i32> to memref<*xi32>
  %copy = memref.alloca() : memref<i32>
  memref.copy %any, %copy : memref<*xi32> to memref<i32>
  %result = memref.load %copy[] : memref<i32>
  // CHECK: 7
  vector.print %result : i32
  return
}
