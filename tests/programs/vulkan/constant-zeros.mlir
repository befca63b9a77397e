// Arithmetic on a constant zero keeps its signs, infinities and NaNs.
// REQUIRES: f64

memref.global "private" @numbers : memref<4xf32> = dense<[2.5, -0.25, -0.0, 0x7F800000]>
memref.global "private" @point : memref<1xcomplex<f32>> = dense<(3.0, 4.0)>

func.func @main() {
  %c1 = arith.constant 1 : index
  %numbers = memref.get_global @numbers : memref<4xf32>
  %point = memref.get_global @point : memref<1xcomplex<f32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %zero = arith.constant 0.0 : f32
    %minus_zero = arith.constant -0.0 : f32
    %all = vector.load %numbers[%tx] : memref<4xf32>, vector<4xf32>
    %x:4 = vector.to_elements %all : vector<4xf32>

    // CHECK: -0 {{-?}}nan inf -0 0
    %0 = arith.mulf %x#1, %zero : f32
    %1 = arith.mulf %x#3, %zero : f32
    %2 = arith.divf %x#0, %zero : f32
    %3 = arith.divf %zero, %x#1 : f32
    %4 = arith.addf %x#2, %zero : f32
    gpu.printf "%g %g %g %g %g\n", %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32

    // CHECK-NEXT: 1 -0
    %product = arith.mulf %x#0, %minus_zero : f32
    %5 = math.exp %product : f32
    %wide = arith.extf %x#1 : f32 to f64
    %6 = math.trunc %wide : f64
    gpu.printf "%g %g\n", %5, %6 : f32, f64

    // CHECK-NEXT: 2.000 1.000
    %z = memref.load %point[%tx] : memref<1xcomplex<f32>>
    %half = complex.constant [0.5 : f32, 0.0 : f32] : complex<f32>
    %root = complex.pow %z, %half : complex<f32>
    %re = complex.re %root : complex<f32>
    %im = complex.im %root : complex<f32>
    gpu.printf "%.3f %.3f\n", %re, %im : f32, f32
    gpu.terminator
  }
  return
}
