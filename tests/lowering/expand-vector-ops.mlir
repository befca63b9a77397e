// RUN: %opt %s --expand-vector-ops | FileCheck %s --implicit-check-not=vector.multi_reduction \
// RUN:   --implicit-check-not='vector.mask '

// CHECK-LABEL: func @reduce
// CHECK-COUNT-2: arith.addf {{.*}} : vector<3xf32>
func.func @reduce(%x: vector<2x3xf32>, %start: vector<3xf32>) -> vector<3xf32> {
  %0 = vector.multi_reduction <add>, %x, %start [0] : vector<2x3xf32> to vector<3xf32>
  return %0 : vector<3xf32>
}

// CHECK-LABEL: func @masked
// CHECK-SAME: %[[MASK:[a-z0-9]+]]: vector<4xi1>
// CHECK: vector.transfer_read {{.*}}, %[[MASK]]
func.func @masked(%a: memref<?xf32>, %i: index, %pad: f32, %mask: vector<4xi1>) -> vector<4xf32> {
  %0 = vector.mask %mask {
    vector.transfer_read %a[%i], %pad : memref<?xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: func @products
// CHECK: math.fma
// CHECK: arith.mulf
// CHECK-NEXT: arith.addf
func.func @products(%x: vector<2xf32>, %scale: f32) -> vector<2xf32> {
  %0 = vector.fma %x, %x, %x : vector<2xf32>
  %1 = vector.outerproduct %x, %scale, %0 : vector<2xf32>, f32
  return %1 : vector<2xf32>
}
