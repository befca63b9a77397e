// nvgpu.mma.sync on bf16 fragments that are broadcast from numbers.
// REQUIRES: cuda || cpu
memref.global "private" @g : memref<2xbf16> = dense<[1.5, 2.0]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  %g = memref.get_global @g : memref<2xbf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %x = memref.load %g[%c0] : memref<2xbf16>
    %y = memref.load %g[%c1] : memref<2xbf16>
    %a = vector.broadcast %x : bf16 to vector<4x2xbf16>
    %b = vector.broadcast %y : bf16 to vector<2x2xbf16>
    %c = arith.constant dense<1.0> : vector<2x2xf32>
    %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]}
        : (vector<4x2xbf16>, vector<2x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %last = arith.cmpi eq, %tx, %c31 : index
    scf.if %last {
      %r = vector.extract %d[1, 1] : f32 from vector<2x2xf32>
      // CHECK: result 49
      gpu.printf "result %g\n", %r : f32
    }
    gpu.terminator
  }
  return
}
