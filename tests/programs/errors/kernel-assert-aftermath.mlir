// The error is the first assertion's, whatever fails or prints because of it.
// EXIT: 1

func.func @main() {
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : index
  %flags = gpu.alloc () : memref<64xindex>
  gpu.memset %flags, %zero : memref<64xindex>, index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %holds = arith.cmpi ne, %tx, %c40 : index
    // CHECK: :[[@LINE+1]]:{{.*}} error: assertion "the cause" failed in thread [40,0,0]
    cf.assert %holds, "the cause"
    memref.store %c1, %flags[%tx] : memref<64xindex>
    gpu.barrier
    %flag = memref.load %flags[%c40] : memref<64xindex>
    %is_set = arith.cmpi eq, %flag, %c1 : index
    cf.assert %is_set, "an effect"
    gpu.terminator
  }
  return
}
