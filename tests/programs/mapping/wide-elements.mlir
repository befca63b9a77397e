// One element may be wider than the widest access that a thread can make.
// ARGS: --map-to-gpu

func.func @main() {
  %buffer = memref.alloc() : memref<64xi256>
  %seven = arith.constant 7 : i256
  linalg.fill ins(%seven : i256) outs(%buffer : memref<64xi256>)
  %c63 = arith.constant 63 : index
  %last = memref.load %buffer[%c63] : memref<64xi256>
  %low = arith.trunci %last : i256 to i32
  // CHECK: 7
  vector.print %low : i32
  return
}
