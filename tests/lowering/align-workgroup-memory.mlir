// RUN: %opt %s --align-workgroup-memory --split-input-file | FileCheck %s

// CHECK: @small : {{.*}} {alignment = 16 :
memref.global "private" @small : memref<255xf32, 3> = uninitialized
// CHECK: @large : {{.*}} {alignment = 32 :
memref.global "private" @large : memref<256xf32, 3> = uninitialized
// CHECK: @stricter : {{.*}} {alignment = 64 :
memref.global "private" @stricter : memref<4xf32, 3> = uninitialized {alignment = 64}
// CHECK: @device : memref<256xf32> = uninitialized{{$}}
memref.global "private" @device : memref<256xf32> = uninitialized

// -----

// CHECK: @small : {{.*}} {alignment = 128 :
memref.global "private" @small : memref<255xf32, 3> = uninitialized
// CHECK: @large : {{.*}} {alignment = 1024 :
memref.global "private" @large : memref<256xf32, 3> = uninitialized

func.func @copies_in_bulk() {
  nvvm.cp.async.bulk.commit.group
  return
}
