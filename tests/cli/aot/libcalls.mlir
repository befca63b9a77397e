// Conversions of f16 and bf16 come from the runtime, since an older libgcc lacks them.

// RUN: %runner %s | FileCheck %s
// RUN: %runner compile %s --target cpu --emit obj -o main.o
// RUN: llvm-nm --undefined-only main.o | not grep -E 'hf|bf'
// RUN: %link main.o -o main && ./main | FileCheck %s

func.func private @rtclock() -> f64

func.func @main() {
  // The values depend on the clock, so that the optimiser cannot fold their conversions.
  %now = call @rtclock() : () -> f64
  %one = arith.divf %now, %now : f64
  %one80 = arith.extf %one : f64 to f80
  %one128 = arith.extf %one : f64 to f128
  // 1 + 2^-11 + 2^-60 lies just above a tie of f16, and is that tie as an f64.
  %above80 = arith.constant 0x3FFF8010000000000008 : f80
  %above128 = arith.constant 0x3FFF0020000000000010000000000000 : f128
  %x80 = arith.mulf %one80, %above80 : f80
  %x128 = arith.mulf %one128, %above128 : f128
  %tie = arith.constant -2049.0 : f64
  %wide = arith.mulf %one, %tie : f64
  %n = arith.fptosi %wide : f64 to i128
  %small = arith.constant -2.5 : f64
  %x64 = arith.mulf %one, %small : f64
  %x16 = arith.truncf %x64 : f64 to f16

  // CHECK-COUNT-2: 1.00098
  %0 = arith.truncf %x80 : f80 to f16
  vector.print %0 : f16
  %1 = arith.truncf %x128 : f128 to f16
  vector.print %1 : f16
  // CHECK-NEXT: {{^}}1{{$}}
  %2 = arith.truncf %x128 : f128 to bf16
  vector.print %2 : bf16
  // CHECK-NEXT: -2048
  %3 = arith.sitofp %n : i128 to f16
  vector.print %3 : f16
  // CHECK-NEXT: -2{{$}}
  %4 = arith.fptosi %x16 : f16 to i128
  %5 = arith.trunci %4 : i128 to i64
  vector.print %5 : i64
  // CHECK-NEXT: -1.49951
  %6 = arith.extf %x16 : f16 to f80
  %7 = arith.addf %6, %x80 : f80
  %8 = arith.truncf %7 : f80 to f32
  vector.print %8 : f32
  // CHECK-NEXT: -1.49951
  %9 = arith.extf %x16 : f16 to f128
  %10 = arith.addf %9, %x128 : f128
  %11 = arith.truncf %10 : f128 to f32
  vector.print %11 : f32
  return
}
