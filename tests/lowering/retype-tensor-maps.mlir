// RUN: %opt %s --retype-tensor-maps | FileCheck %s

// CHECK: nvgpu.tma.create.descriptor {{.*}} : memref<*xui8>
!Map = !nvgpu.tensormap.descriptor<tensor = memref<16xi8, 3>, swizzle = none, l2promo = none,
                                   oob = zero, interleave = none>
func.func @describe(%bytes: memref<*xi8>, %size: index) -> !Map {
  %map = nvgpu.tma.create.descriptor %bytes box[%size] : memref<*xi8> -> !Map
  return %map : !Map
}
