// A stack buffer of a dynamic size stays apart from a frame that is small enough for registers.
// UNSUPPORTED: vulkan
// CHECK: ( 1030, 2040 )
memref.global @size : memref<index> = dense<2>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %given = memref.get_global @size : memref<index>
  %sums = memref.alloc() : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %size = memref.load %given[] : memref<index>
    %dynamic = memref.alloca(%size) : memref<?xi32>
    %static = memref.alloca() : memref<2xi32>
    %thousands = arith.constant dense<[1000, 2000]> : vector<2xi32>
    %tens = arith.constant dense<[30, 40]> : vector<2xi32>
    vector.store %thousands, %dynamic[%c0] : memref<?xi32>, vector<2xi32>
    vector.store %tens, %static[%c0] : memref<2xi32>, vector<2xi32>
    %a = memref.load %dynamic[%tx] : memref<?xi32>
    %b = memref.load %static[%tx] : memref<2xi32>
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %sums[%tx] : memref<2xi32>
    gpu.terminator
  }
  %both = vector.load %sums[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %both : vector<2xi32>
  return
}
