// stmatrix stores one, two or four 8x8 matrices, plain or transposed, to rows that the lanes name,
// and ldmatrix brings them back. Lane L's register R holds 100 * R + 2 * L and the next number.
// REQUIRES: cpu || tma
// ARGS: --block 32

!Shared = !llvm.ptr<3>
!Two = !llvm.struct<(i32, i32)>
!Four = !llvm.struct<(i32, i32, i32, i32)>
#row = #nvvm.mma_layout<row>
#col = #nvvm.mma_layout<col>
#m8n8 = #nvvm.ld_st_matrix_shape<m = 8, n = 8>
#b16 = #nvvm.ld_st_matrix_elt_type<b16>

gpu.module @kernels {
  llvm.mlir.global internal @rows() {addr_space = 3 : i32, alignment = 16} : !llvm.array<256 x i16>

  // The row that a lane names.
  func.func @row_of(%lane: index) -> !Shared {
    %rows = llvm.mlir.addressof @rows : !Shared
    %scattered = affine.apply affine_map<(l) -> (l * 5 mod 32)>(%lane)
    %number = arith.index_cast %scattered : index to i32
    %row = llvm.getelementptr %rows[%number] : (!Shared, i32) -> !Shared, vector<8xi16>
    return %row : !Shared
  }

  func.func @register(%r: index) -> i32 {
    %lane = gpu.lane_id
    %both = affine.apply affine_map<(r, l) -> ((100 * r + 2 * l) * 65537 + 65536)>(%r, %lane)
    %register = arith.index_cast %both : index to i32
    return %register : i32
  }

  // Prints elements 0, 1 and 7 of row 3 of each matrix.
  func.func @show() {
    %c3 = arith.constant 3 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %lane = gpu.lane_id
    %reports = arith.cmpi eq, %lane, %c8 : index
    gpu.barrier
    scf.if %reports {
      scf.for %namer = %c3 to %c32 step %c8 {
        %row = func.call @row_of(%namer) : (index) -> !Shared
        %all = llvm.load %row : !Shared -> vector<8xi16>
        %e:8 = vector.to_elements %all : vector<8xi16>
        gpu.printf "[%d %d %d]", %e#0, %e#1, %e#7 : i16, i16, i16
      }
      gpu.printf "\n"
    }
    gpu.barrier
    return
  }

  gpu.func @matrices() kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %lane = gpu.lane_id
    %p = func.call @row_of(%lane) : (index) -> !Shared
    %r0 = func.call @register(%c0) : (index) -> i32
    %r1 = func.call @register(%c1) : (index) -> i32
    %r2 = func.call @register(%c2) : (index) -> i32
    %r3 = func.call @register(%c3) : (index) -> i32

    // CHECK: [24 25 31][124 125 131][224 225 231][324 325 331]
    nvvm.stmatrix %p, %r0, %r1, %r2, %r3 {layout = #row, shape = #m8n8, eltType = #b16}
      : !Shared, i32, i32, i32, i32
    func.call @show() : () -> ()
    // CHECK-NEXT: [303 311 359][203 211 259][224 225 231][324 325 331]
    nvvm.stmatrix %p, %r3, %r2 {layout = #col, shape = #m8n8, eltType = #b16} : !Shared, i32, i32
    func.call @show() : () -> ()
    // CHECK-NEXT: [124 125 131][203 211 259][224 225 231][324 325 331]
    nvvm.stmatrix %p, %r1 {layout = #row, shape = #m8n8, eltType = #b16} : !Shared, i32
    func.call @show() : () -> ()
    // CHECK-NEXT: [3 11 59][103 111 159][203 211 259][303 311 359]
    nvvm.stmatrix %p, %r0, %r1, %r2, %r3 {layout = #col, shape = #m8n8, eltType = #b16}
      : !Shared, i32, i32, i32, i32
    func.call @show() : () -> ()

    %one = nvvm.ldmatrix %p {num = 1 : i32, layout = #row, shape = #m8n8, eltType = #b16}
      : (!Shared) -> i32
    %two = nvvm.ldmatrix %p {num = 2 : i32, layout = #row, shape = #m8n8, eltType = #b16}
      : (!Shared) -> !Two
    %four = nvvm.ldmatrix %p {num = 4 : i32, layout = #col, shape = #m8n8, eltType = #b16}
      : (!Shared) -> !Four
    %second = llvm.extractvalue %two[1] : !Two
    %fourth = llvm.extractvalue %four[3] : !Four
    gpu.barrier
    // CHECK-NEXT: [103 111 159][324 325 331][203 211 259][303 311 359]
    nvvm.stmatrix %p, %second, %fourth {layout = #row, shape = #m8n8, eltType = #b16}
      : !Shared, i32, i32
    func.call @show() : () -> ()
    // CHECK-NEXT: [24 25 31][324 325 331][203 211 259][303 311 359]
    nvvm.stmatrix %p, %one {layout = #col, shape = #m8n8, eltType = #b16} : !Shared, i32
    func.call @show() : () -> ()
    gpu.return
  }
}
