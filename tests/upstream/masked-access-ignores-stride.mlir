// A masked load or store becomes one access to adjacent elements, whatever the memref's last
// stride. Here it should take every second element.

// RUN: mlir-opt %s --convert-vector-to-llvm | FileCheck %s

!Evens = memref<4xi32, strided<[2]>>

func.func @copy(%from: !Evens, %to: !Evens, %i: index, %mask: vector<4xi1>, %rest: vector<4xi32>) {
  // CHECK: llvm.intr.masked.load {{.*}} -> vector<4xi32>
  %lanes = vector.maskedload %from[%i], %mask, %rest
      : !Evens, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: llvm.intr.masked.store {{.*}} : vector<4xi32>
  vector.maskedstore %to[%i], %mask, %lanes : !Evens, vector<4xi1>, vector<4xi32>
  return
}
