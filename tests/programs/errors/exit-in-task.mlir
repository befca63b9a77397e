// A task that calls exit(0) does not hide the failure of a kernel that nothing has waited for.
//
// EXPECT-ERROR-LINE: 15
// CHECK: assertion "it is false" failed

func.func private @exit(i32)

func.func @main() {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %stream = gpu.wait async
  %launched = gpu.launch async [%stream] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %false = arith.constant false
    cf.assert %false, "it is false"
    gpu.terminator
  }
  %task = async.execute {
    func.call @exit(%zero) : (i32) -> ()
    async.yield
  }
  async.await %task : !async.token
  return
}
