// --print-line says why a line has nothing to show.

func.func @main() {
  %cell = memref.alloca() : memref<i32>
  %one = arith.constant 1 : i32
  memref.store %one, %cell[] : memref<i32>
  %token = gpu.wait async
  %old = memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%current: i32):
    memref.atomic_yield %current : i32
  }
  return
}

// DEFINE: %{rejected} = %exits 2 %runner %s --device cpu --print-line
// RUN: for line in 6 7 9 1000; do %{rejected} $line || exit; done | FileCheck %s
// CHECK: errors.mlir:6:3: error: --print-line: line 6 computes no value
// CHECK: errors.mlir:4:3: note: %cell is defined on line 4
// CHECK: errors.mlir:5:3: note: %one is defined on line 5
// CHECK: errors.mlir:7:3: error: --print-line: %token has the type !gpu.async.token, which cannot
// CHECK: errors.mlir:9:8: error: --print-line: %current is within 'memref.generic_atomic_rmw'
// CHECK: errors.mlir: error: --print-line: line 1000 computes no value
// CHECK: note: %current is defined on line 9

// RUN: for text in 0 x 5:warp=1 5:thread=1,2,3,4; do %{rejected} $text || exit; done \
// RUN:   | FileCheck %s --check-prefix=USAGE
// USAGE-COUNT-4: error: --print-line takes LINE[:block=X,Y,Z][:thread=X,Y,Z]
// RUN: %{rejected} 5:thread=-1 | grep -e "--print-line: '-1' is not a number from 0 on"

// RUN: mlir-opt %s --emit-bytecode -o program.mlirbc
// RUN: %exits 2 %runner program.mlirbc --print-line 5 | grep 'bytecode has no lines'
