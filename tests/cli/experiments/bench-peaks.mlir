// A matrix product is held against the peak for the type of its inputs.

// RUN: bench() { %runner bench %s --device cuda --hot --block 32 --flops 1 --json - \
// RUN:   -D T=$1 -D PAIR=$2 -D K=$3 -D SUM=$4 -D MORE=$5 | grep -x " *\"arithmetic\": \"$6\","; }
// RUN: bench f16 2 16 f32 plain f16-matrix
// RUN: bench f32 1 8 f32 tf32Enabled tf32-matrix
// RUN: bench i8 4 32 i32 plain i8-matrix

// RUN: %runner targets h100 | FileCheck %s
// CHECK: f16-matrix{{ *}}989000000000000
// CHECK: f8-matrix{{ *}}1979000000000000
// CHECK: i8-matrix{{ *}}1979000000000000
// CHECK: tf32-matrix{{ *}}494500000000000

!A = vector<4x${PAIR}x${T}>
!B = vector<2x${PAIR}x${T}>
!C = vector<2x2x${SUM}>

gpu.module @kernels {
  func.func private @multiply(%x: ${T}) -> !C {
    %a = vector.broadcast %x : ${T} to !A
    %b = vector.broadcast %x : ${T} to !B
    %c = ub.poison : !C
    %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, ${K}], ${MORE}} : (!A, !B, !C) -> !C
    return %d : !C
  }

  gpu.func @product(%x: ${T}, %out: memref<${SUM}>) kernel {
    %d = func.call @multiply(%x) : (${T}) -> !C
    %first = vector.extract %d[0, 0] : ${SUM} from !C
    memref.store %first, %out[] : memref<${SUM}>
    gpu.return
  }
}
