// nvgpu.ldmatrix and nvgpu.mma.sync m16n8k32 on the two kinds of fp8.
// REQUIRES: cpu || sm_89 || sm_90

!A = memref<16x32xf8E4M3FN, #gpu.address_space<workgroup>>
!B = memref<8x32xf8E5M2, #gpu.address_space<workgroup>>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %d = memref.alloc() : memref<16x8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
             workgroup(%a : !A, %b : !B) {
    affine.for %step = 0 to 16 {
      %i = affine.apply affine_map<(t, step) -> ((step * 32 + t) floordiv 32)>(%tx, %step)
      %j = affine.apply affine_map<(t, step) -> ((step * 32 + t) mod 32)>(%tx, %step)
      %n = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 11 - 5)>(%i, %j)
      %whole = arith.index_cast %n : index to i32
      %v = arith.sitofp %whole : i32 to f8E4M3FN
      memref.store %v, %a[%i, %j] : !A
    }
    affine.for %step = 0 to 8 {
      %i = affine.apply affine_map<(t, step) -> ((step * 32 + t) floordiv 32)>(%tx, %step)
      %j = affine.apply affine_map<(t, step) -> ((step * 32 + t) mod 32)>(%tx, %step)
      %n = affine.apply affine_map<(i, j) -> ((i * 2 + j * 5) mod 7 - 3)>(%i, %j)
      %whole = arith.index_cast %n : index to i32
      %v = arith.sitofp %whole : i32 to f8E5M2
      memref.store %v, %b[%i, %j] : !B
    }
    gpu.barrier
    %a_row = affine.apply affine_map<(t) -> (t mod 16)>(%tx)
    %a_column = affine.apply affine_map<(t) -> (t floordiv 16 * 16 mod 32)>(%tx)
    %a_part = nvgpu.ldmatrix %a[%a_row, %a_column] {numTiles = 4 : i32, transpose = false}
        : !A -> vector<4x4xf8E4M3FN>
    %b_row = affine.apply affine_map<(t) -> (t mod 8)>(%tx)
    %b_column = affine.apply affine_map<(t) -> (t floordiv 8 * 16 mod 32)>(%tx)
    %b_part = nvgpu.ldmatrix %b[%b_row, %b_column] {numTiles = 2 : i32, transpose = false}
        : !B -> vector<2x4xf8E5M2>
    %ones = arith.constant dense<1.0> : vector<2x2xf32>
    %d_part = nvgpu.mma.sync(%a_part, %b_part, %ones) {mmaShape = [16, 8, 32]}
        : (vector<4x4xf8E4M3FN>, vector<2x4xf8E5M2>, vector<2x2xf32>) -> vector<2x2xf32>
    affine.for %half = 0 to 2 {
      %i = affine.apply affine_map<(t, half) -> (t floordiv 4 + half * 8)>(%tx, %half)
      %j = affine.apply affine_map<(t) -> (t mod 4 * 2)>(%tx)
      %pair = vector.extract %d_part[%half] : vector<2xf32> from vector<2x2xf32>
      vector.store %pair, %d[%i, %j] : memref<16x8xf32>, vector<2xf32>
    }
    gpu.terminator
  }
  affine.for %i = 0 to 16 step 5 {
    %row = affine.vector_load %d[%i, 0] : memref<16x8xf32>, vector<8xf32>
    vector.print %row : vector<8xf32>
  }
  return
}

// CHECK:      ( -76, -19, 80, -10, -79, 48, 63, -76 )
// CHECK-NEXT: ( -82, 76, 45, -98, 11, 85, -30, -82 )
// CHECK-NEXT: ( 33, 83, -56, -76, 79, 45, -101, 33 )
// CHECK-NEXT: ( 93, 13, -102, 56, 81, -83, -51, 93 )
