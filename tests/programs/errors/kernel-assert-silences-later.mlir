// No launch after one that has failed is heard of, however many threads fail.
// EXIT: 1

func.func @main() {
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %false = arith.constant false
  // CHECK-NOT: too late
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c256, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: assertion "earlier" failed in thread [0,0,0] of block [0,0,0]
    cf.assert %false, "earlier"
    gpu.terminator
  }
  // CHECK-NOT: too late
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.printf "too late\n"
    cf.assert %false, "too late"
    gpu.terminator
  }
  return
}
