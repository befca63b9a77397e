// A value of -D may use other parameters, and arithmetic.

func.func @main() {
  vector.print str "${X}\n"
  return
}

// DEFINE: %{cpu} = %runner %s --device cpu
// RUN: for x in '${K}/2' '${K}/3' '(${K} + 1) * ${TWO}' '1-${K}' '-${K}' '1.0/${K}' '2.5*4' \
// RUN:     '1e-7*${TWO}' '${K}/2,${K}/4' f32 '4x${K}xf32' 1e-3 a-b 007 0x10 '(1)' '${' 9223372036854775807; do \
// RUN:   %{cpu} -D "X=$x" -D 'K=${TWO}*32' -D TWO=2 || exit; \
// RUN: done | paste -sd ' ' | FileCheck %s --check-prefix=VALUES --match-full-lines
// VALUES: 32 22 130 -63 -64 0.015625 10.0 2.0e-07 32,16 f32 4x64xf32 1e-3 a-b 007 0x10 (1) {{[$]}}{ 9223372036854775807

// RUN: for x in '${X}+1' '${A}' '${Q}/2' '1/0' '4503599627370496*2+1'; do \
// RUN:   %exits 2 %{cpu} -D "X=$x" -D 'A=${B}' -D 'B=2*${X}' || exit; \
// RUN: done | FileCheck %s --check-prefix=ERRORS
// ERRORS: error: -D X depends on itself: X uses X
// ERRORS: error: -D X depends on itself: X uses A uses B uses X
// ERRORS: error: -D X uses {{[$]}}{Q}, which is not defined; give it a value with -D Q=VALUE
// ERRORS: error: -D X: '1/0' divides by zero
// ERRORS: error: -D X: '4503599627370496*2+1' is not exact

// The command line of `test` and a file's ARGS may each use the other's parameters.
// ARGS: -D K=${N}*2
// RUN: %runner test %s --device cpu -D 'X=${K}+1' -D N=10 | grep '1 passed'
// RUN: %exits 1 %runner test %s --device cpu -D 'X=${K}+1' | grep -e '-D K uses .*N.*not defined'
// CHECK: 21

// Each combination of a sweep is evaluated by itself.
// RUN: %runner bench %S/Inputs/saxpy.mlir --device cpu --hot -D 'B=${K}/2,${K}/4' -D K=8,32 \
// RUN:   --block '${B}' --input 2 --input 16xf32=1 --input 16xf32=1 | FileCheck %s --check-prefix=SWEEP
// SWEEP-DAG: B=4 K=8 {{.*}} 1 4
// SWEEP-DAG: B=2 K=8 {{.*}} 1 2
// SWEEP-DAG: B=16 K=32 {{.*}} 1 16
// SWEEP-DAG: B=8 K=32 {{.*}} 1 8
