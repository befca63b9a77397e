// nvgpu.ldmatrix and nvgpu.mma.sync m16n8k64 on i4, which takes a byte in memory.
// UNSUPPORTED: hip, vulkan

!A = memref<16x64xi4, #gpu.address_space<workgroup>>
!B = memref<8x64xi4, #gpu.address_space<workgroup>>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %d = memref.alloc() : memref<16x8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
             workgroup(%a : !A, %b : !B) {
    affine.for %step = 0 to 32 {
      %i = affine.apply affine_map<(t, step) -> ((step * 32 + t) floordiv 64)>(%tx, %step)
      %j = affine.apply affine_map<(t, step) -> ((step * 32 + t) mod 64)>(%tx, %step)
      %n = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 11 - 5)>(%i, %j)
      %v = arith.index_cast %n : index to i4
      memref.store %v, %a[%i, %j] : !A
    }
    affine.for %step = 0 to 16 {
      %i = affine.apply affine_map<(t, step) -> ((step * 32 + t) floordiv 64)>(%tx, %step)
      %j = affine.apply affine_map<(t, step) -> ((step * 32 + t) mod 64)>(%tx, %step)
      %n = affine.apply affine_map<(i, j) -> ((i * 2 + j * 5) mod 7 - 3)>(%i, %j)
      %v = arith.index_cast %n : index to i4
      memref.store %v, %b[%i, %j] : !B
    }
    gpu.barrier
    %a_row = affine.apply affine_map<(t) -> (t mod 16)>(%tx)
    %a_column = affine.apply affine_map<(t) -> (t floordiv 16 * 32 mod 64)>(%tx)
    %a_part = nvgpu.ldmatrix %a[%a_row, %a_column] {numTiles = 4 : i32, transpose = false}
        : !A -> vector<4x8xi4>
    %b_row = affine.apply affine_map<(t) -> (t mod 8)>(%tx)
    %b_column = affine.apply affine_map<(t) -> (t floordiv 8 * 32 mod 64)>(%tx)
    %b_part = nvgpu.ldmatrix %b[%b_row, %b_column] {numTiles = 2 : i32, transpose = false}
        : !B -> vector<2x8xi4>
    %ones = arith.constant dense<1> : vector<2x2xi32>
    %d_part = nvgpu.mma.sync(%a_part, %b_part, %ones) {mmaShape = [16, 8, 64]}
        : (vector<4x8xi4>, vector<2x8xi4>, vector<2x2xi32>) -> vector<2x2xi32>
    affine.for %half = 0 to 2 {
      %i = affine.apply affine_map<(t, half) -> (t floordiv 4 + half * 8)>(%tx, %half)
      %j = affine.apply affine_map<(t) -> (t mod 4 * 2)>(%tx)
      %pair = vector.extract %d_part[%half] : vector<2xi32> from vector<2x2xi32>
      vector.store %pair, %d[%i, %j] : memref<16x8xi32>, vector<2xi32>
    }
    gpu.terminator
  }
  affine.for %i = 0 to 16 step 5 {
    %row = affine.vector_load %d[%i, 0] : memref<16x8xi32>, vector<8xi32>
    vector.print %row : vector<8xi32>
  }
  return
}

// CHECK:      ( 12, -36, 0, 43, -26, -32, 46, 12 )
// CHECK-NEXT: ( -27, -27, 57, -6, -41, 1, 50, -27 )
// CHECK-NEXT: ( -44, 26, 26, -44, -23, 89, -23, -44 )
// CHECK-NEXT: ( -6, 57, -27, -27, 50, 1, -41, -6 )
