// Calls of libdevice's math functions, which the CPU has without that library.
// REQUIRES: cpu || (cuda && libdevice)

memref.global @cases : memref<1x2xf32> = dense<[
  [0.625, 3.0]]>

func.func private @__nv_exp2f(f32) -> f32
func.func private @__nv_fast_expf(f32) -> f32
llvm.func @__nv_powf(f32, f32) -> f32
llvm.func @__nv_erf(f64) -> f64

func.func @main() {
  %one = arith.constant 1 : index
  %cases = memref.get_global @cases : memref<1x2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    affine.for %i = 0 to 1 {
      %row = vector.load %cases[%i, %tx] : memref<1x2xf32>, vector<2xf32>
      %x, %y = vector.to_elements %row : vector<2xf32>
      %a = func.call @__nv_exp2f(%x) : (f32) -> f32
      %b = func.call @__nv_fast_expf(%x) : (f32) -> f32
      %c = llvm.call @__nv_powf(%x, %y) : (f32, f32) -> f32
      %wide = arith.extf %x : f32 to f64
      %d = llvm.call @__nv_erf(%wide) : (f64) -> f64
      gpu.printf "%.4f %.4f %.4f %.10f\n", %a, %b, %c, %d : f32, f32, f32, f64
    }
    gpu.terminator
  }
  return
}

// CHECK:      1.5422 1.8682 0.2441 0.6232408822
