// RUN: %opt %s --drop-unreachable | FileCheck %s --implicit-check-not=unused
// RUN: %opt %s --drop-unreachable='entry=""' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PUBLIC --implicit-check-not=unused

// CHECK: func.func @main
// CHECK: func.func private @helper
// CHECK: memref.global "private" @global
// PUBLIC: func.func @unused_public
// PUBLIC: gpu.module @unused_kernels
func.func @main() {
  call @helper() : () -> ()
  return
}
func.func private @helper() {
  %0 = memref.get_global @global : memref<i32>
  return
}
memref.global "private" @global : memref<i32> = dense<0>
func.func @unused_public() {
  return
}
func.func private @unused_private() {
  call @unused_private() : () -> ()
  return
}
gpu.module @unused_kernels {
}
