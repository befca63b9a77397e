// Stack buffers that no trip keeps do not pile up, though they are passed to functions.
// ARGS: -O0
// CHECK: 2999999
func.func @first(%any: memref<*xindex>) -> index {
  %c0 = arith.constant 0 : index
  %ranked = memref.cast %any : memref<*xindex> to memref<64xindex>
  %x = memref.load %ranked[%c0] : memref<64xindex>
  return %x : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 3000000 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%seen = %c0) -> index {
    %cell = memref.alloca() : memref<64xindex>
    memref.store %i, %cell[%c0] : memref<64xindex>
    %any = memref.cast %cell : memref<64xindex> to memref<*xindex>
    %x = func.call @first(%any) : (memref<*xindex>) -> index
    scf.yield %x : index
  }
  vector.print %last : index
  return
}
