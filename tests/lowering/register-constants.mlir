// RUN: %opt %s --register-constants | FileCheck %s --implicit-check-not=host_register

memref.global "private" constant @read : memref<4xi32> = dense<1>
memref.global "private" constant @for_host : memref<4xi32> = dense<1>
memref.global "private" constant @escapes : memref<4xi32> = dense<1>
memref.global "private" @variable : memref<4xi32> = dense<1>
func.func private @unknown(memref<4xi32>)

// CHECK-LABEL: func @f
// CHECK: %[[READ:.*]] = memref.get_global @read
// CHECK-NEXT: %[[ANY:.*]] = memref.cast %[[READ]]
// CHECK-NEXT: gpu.host_register %[[ANY]] {gpurunner.constant}
func.func @f(%to: memref<4xi32>) {
  %read = memref.get_global @read : memref<4xi32>
  gpu.memcpy %to, %read : memref<4xi32>, memref<4xi32>
  %for_host = memref.get_global @for_host : memref<4xi32>
  memref.copy %for_host, %to : memref<4xi32> to memref<4xi32>
  %variable = memref.get_global @variable : memref<4xi32>
  gpu.memcpy %to, %variable : memref<4xi32>, memref<4xi32>
  %here = memref.get_global @escapes : memref<4xi32>
  gpu.memcpy %to, %here : memref<4xi32>, memref<4xi32>
  %there = memref.get_global @escapes : memref<4xi32>
  call @unknown(%there) : (memref<4xi32>) -> ()
  return
}
