// An expanding load or a compressing store becomes one access to adjacent elements, whatever the
// memref's last stride. Here it should take every second element.

// RUN: mlir-opt %s --convert-vector-to-llvm | FileCheck %s

!Evens = memref<4xi32, strided<[2]>>

func.func @copy(%from: !Evens, %to: !Evens, %i: index, %mask: vector<4xi1>, %rest: vector<4xi32>) {
  // CHECK: llvm.intr.masked.expandload{{.*}} -> vector<4xi32>
  %lanes = vector.expandload %from[%i], %mask, %rest
      : !Evens, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: llvm.intr.masked.compressstore{{.*}}vector<4xi32>
  vector.compressstore %to[%i], %mask, %lanes : !Evens, vector<4xi1>, vector<4xi32>
  return
}
