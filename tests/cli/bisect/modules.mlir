// The dump of a nested module takes the place of that module, and the resources stay.

// DEFINE: %{dump} = mlir-opt %s --mlir-print-ir-after-all \
// DEFINE:   '--pass-pipeline=builtin.module(cse,func.func(lower-affine),builtin.module(canonicalize),cse)'
// RUN: %{dump} 2>&1 | %runner bisect - --device cpu | FileCheck %s
// RUN: %{dump} --mlir-print-ir-before-all 2>&1 | %runner bisect - --device cpu | FileCheck %s
// CHECK: 0 skipped
// CHECK: No pass changes the output.

memref.global constant @weights : memref<2xi32> = dense_resource<blob>

func.func @main() {
  %weights = memref.get_global @weights : memref<2xi32>
  %x = affine.load %weights[1] : memref<2xi32>
  vector.print %x : i32
  return
}

module @named {
  func.func @main() {
    %dead = arith.constant 1 : index
    return
  }
}

module {
  func.func @first() {
    scf.execute_region {
      scf.yield
    }
    return
  }
}

module {
  func.func @second() {
    scf.execute_region {
      scf.yield
    }
    return
  }
}

{-# dialect_resources: {builtin: {blob: "0x040000000100000002000000"}} #-}
