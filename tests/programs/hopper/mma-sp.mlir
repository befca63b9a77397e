// mma.sp on each type and selector, from nvgpu and from nvvm. The operands are pseudo-random small
// integers, and so is the choice of each two in four. The checksums are an H200's.
// REQUIRES: cpu || tma
// ARGS: --block 32

!F = vector<2x2xf32>
!H = vector<2xf16>
!Floats = !llvm.struct<(f32, f32, f32, f32)>

gpu.module @kernels {
  func.func @hash(%x: vector<16xi32>) -> vector<16xi32> {
    %factor = arith.constant dense<0x2545F491> : vector<16xi32>
    %once = arith.muli %x, %factor : vector<16xi32>
    %low, %high = arith.mului_extended %once, %factor : vector<16xi32>
    %mixed = arith.xori %low, %high : vector<16xi32>
    return %mixed : vector<16xi32>
  }

  // Sixteen numbers from -8 to 7, for this lane.
  func.func @numbers(%seed: i32) -> vector<16xi32> {
    %c28 = arith.constant dense<28> : vector<16xi32>
    %lane = gpu.lane_id
    %first = affine.apply affine_map<(l) -> (l * 16)>(%lane)
    %steps = vector.step : vector<16xindex>
    %firsts = vector.broadcast %first : index to vector<16xindex>
    %places = arith.addi %firsts, %steps : vector<16xindex>
    %narrow = arith.index_cast %places : vector<16xindex> to vector<16xi32>
    %seeds = vector.broadcast %seed : i32 to vector<16xi32>
    %keys = arith.addi %narrow, %seeds : vector<16xi32>
    %noise = func.call @hash(%keys) : (vector<16xi32>) -> vector<16xi32>
    %numbers = arith.shrsi %noise, %c28 : vector<16xi32>
    return %numbers : vector<16xi32>
  }

  // Eight digits, each one of the sixteen in `choices`.
  func.func @metadata(%choices: i64) -> i32 {
    %seed = arith.constant 3000 : i32
    %c15 = arith.constant dense<15> : vector<16xi64>
    %c4 = arith.constant dense<4> : vector<16xi64>
    %places = arith.constant
      dense<[0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60]> : vector<16xi64>
    %numbers = func.call @numbers(%seed) : (i32) -> vector<16xi32>
    %wide = arith.extui %numbers : vector<16xi32> to vector<16xi64>
    %picks = arith.andi %wide, %c15 : vector<16xi64>
    %shifts = arith.muli %picks, %c4 : vector<16xi64>
    %all = vector.broadcast %choices : i64 to vector<16xi64>
    %shifted = arith.shrui %all, %shifts : vector<16xi64>
    %digits = arith.andi %shifted, %c15 : vector<16xi64>
    %placed = arith.shli %digits, %places : vector<16xi64>
    %word = vector.reduction <or>, %placed : vector<16xi64> into i64
    %metadata = arith.trunci %word : i64 to i32
    return %metadata : i32
  }

  func.func @report(%sums: vector<2x2xi32>) {
    %c0 = arith.constant 0 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %weights = func.call @numbers(%c0) : (i32) -> vector<16xi32>
    %flat = vector.shape_cast %sums : vector<2x2xi32> to vector<4xi32>
    %keys = vector.insert_strided_slice %flat, %weights {offsets = [0], strides = [1]}
      : vector<4xi32> into vector<16xi32>
    %noise = func.call @hash(%keys) : (vector<16xi32>) -> vector<16xi32>
    %weighted = arith.muli %noise, %weights : vector<16xi32>
    %own = vector.reduction <add>, %weighted : vector<16xi32> into i32
    %all = gpu.subgroup_reduce add %own : (i32) -> i32
    %reports = arith.cmpi eq, %lane, %c0 : i32
    scf.if %reports {
      %first = vector.extract %flat[0] : i32 from vector<4xi32>
      gpu.printf "%d %08x\n", %first, %all : i32, i32
    }
    return
  }

  func.func @report_floats(%sums: !F) {
    %integers = arith.fptosi %sums : !F to vector<2x2xi32>
    func.call @report(%integers) : (vector<2x2xi32>) -> ()
    return
  }

  func.func @report_struct(%sums: !Floats) {
    %0 = llvm.extractvalue %sums[0] : !Floats
    %1 = llvm.extractvalue %sums[1] : !Floats
    %2 = llvm.extractvalue %sums[2] : !Floats
    %3 = llvm.extractvalue %sums[3] : !Floats
    %all = vector.from_elements %0, %1, %2, %3 : !F
    func.call @report_floats(%all) : (!F) -> ()
    return
  }

  gpu.func @sparse() kernel {
    %seed_a = arith.constant 1000 : i32
    %seed_b = arith.constant 2000 : i32
    %a = func.call @numbers(%seed_a) : (i32) -> vector<16xi32>
    %b = func.call @numbers(%seed_b) : (i32) -> vector<16xi32>
    %two_of_four = arith.constant 0x489CDE489CDE489C : i64
    %one_of_two = arith.constant 0x4E4E4E4E4E4E4E4E : i64
    %word = func.call @metadata(%two_of_four) : (i64) -> i32
    %word_tf32 = func.call @metadata(%one_of_two) : (i64) -> i32
    %meta = llvm.bitcast %word : i32 to vector<2xi16>

    %a_f16 = arith.sitofp %a : vector<16xi32> to vector<16xf16>
    %b_f16 = arith.sitofp %b : vector<16xi32> to vector<16xf16>
    %a8x2 = vector.shape_cast %a_f16 : vector<16xf16> to vector<8x2xf16>
    %b8x2 = vector.shape_cast %b_f16 : vector<16xf16> to vector<8x2xf16>
    %a4 = vector.shuffle %a8x2, %a8x2 [0, 1, 2, 3] : vector<8x2xf16>, vector<8x2xf16>
    %b4 = vector.shuffle %b8x2, %b8x2 [0, 1, 2, 3] : vector<8x2xf16>, vector<8x2xf16>
    %a2 = vector.shuffle %a8x2, %a8x2 [0, 1] : vector<8x2xf16>, vector<8x2xf16>
    %b2 = vector.shuffle %b8x2, %b8x2 [0, 1] : vector<8x2xf16>, vector<8x2xf16>
    %c_f16 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf16>
    %k16 = nvgpu.mma.sp.sync(%a2, %b2, %c_f16) metadata(%meta) {mmaShape = [16, 8, 16]}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
    %k16_wide = arith.extf %k16 : vector<2x2xf16> to !F
    func.call @report_floats(%k16_wide) : (!F) -> ()
    %c = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !F
    %k32 = nvgpu.mma.sp.sync(%a4, %b4, %c) metadata(%meta)
      {mmaShape = [16, 8, 32], sparsitySelector = 1 : i32}
      : (vector<4x2xf16>, vector<4x2xf16>, !F) -> !F
    func.call @report_floats(%k32) : (!F) -> ()

    %a_i8 = arith.trunci %a : vector<16xi32> to vector<16xi8>
    %b_i8 = arith.trunci %b : vector<16xi32> to vector<16xi8>
    %a4x4 = vector.shape_cast %a_i8 : vector<16xi8> to vector<4x4xi8>
    %b4x4 = vector.shape_cast %b_i8 : vector<16xi8> to vector<4x4xi8>
    %c_i32 = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
    %k64 = nvgpu.mma.sp.sync(%a4x4, %b4x4, %c_i32) metadata(%meta) {mmaShape = [16, 8, 64]}
      : (vector<4x4xi8>, vector<4x4xi8>, vector<2x2xi32>) -> vector<2x2xi32>
    func.call @report(%k64) : (vector<2x2xi32>) -> ()
    %a2x4 = vector.shuffle %a4x4, %a4x4 [0, 1] : vector<4x4xi8>, vector<4x4xi8>
    %b2x4 = vector.shuffle %b4x4, %b4x4 [0, 1] : vector<4x4xi8>, vector<4x4xi8>
    %k32_i8 = nvgpu.mma.sp.sync(%a2x4, %b2x4, %c_i32) metadata(%meta)
      {mmaShape = [16, 8, 32], sparsitySelector = 1 : i32}
      : (vector<2x4xi8>, vector<2x4xi8>, vector<2x2xi32>) -> vector<2x2xi32>
    func.call @report(%k32_i8) : (vector<2x2xi32>) -> ()

    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c3 = arith.constant 3 : i32
    %z = arith.constant 5.0 : f32
    %ah0 = vector.extract %a8x2[0] : !H from vector<8x2xf16>
    %ah1 = vector.extract %a8x2[1] : !H from vector<8x2xf16>
    %bh0 = vector.extract %b8x2[0] : !H from vector<8x2xf16>
    %bh1 = vector.extract %b8x2[1] : !H from vector<8x2xf16>
    %f16 = nvvm.mma.sp.sync A[%ah0, %ah1] B[%bh0, %bh1] C[%z, %z, %z, %z] sparseMetadata[%word]
      selector[%c3] {orderedMetadata, shape = #nvvm.shape<m = 16, n = 8, k = 16>}
      : (!H, !H, f32) -> !Floats
    func.call @report_struct(%f16) : (!Floats) -> ()

    %a_bf16 = arith.sitofp %a : vector<16xi32> to vector<16xbf16>
    %pairs = vector.bitcast %a_bf16 : vector<16xbf16> to vector<8xi32>
    %p:8 = vector.to_elements %pairs : vector<8xi32>
    %bf16 = nvvm.mma.sp.sync A[%p#0, %p#1, %p#2, %p#3] B[%p#4, %p#5, %p#6, %p#7] C[%z, %z, %z, %z]
      sparseMetadata[%word] selector[%c0] {shape = #nvvm.shape<m = 16, n = 8, k = 32>,
       multiplicandAPtxType = #nvvm.mma_type<bf16>, multiplicandBPtxType = #nvvm.mma_type<bf16>}
      : (i32, i32, f32) -> !Floats
    func.call @report_struct(%bf16) : (!Floats) -> ()

    %a_f32 = arith.sitofp %a : vector<16xi32> to vector<16xf32>
    %a_bits = arith.bitcast %a_f32 : vector<16xf32> to vector<16xi32>
    %t:16 = vector.to_elements %a_bits : vector<16xi32>
    %tf32 = nvvm.mma.sp.sync A[%t#0, %t#1, %t#2, %t#3] B[%t#4, %t#5, %t#6, %t#7] C[%z, %z, %z, %z]
      sparseMetadata[%word_tf32] selector[%c1] {shape = #nvvm.shape<m = 16, n = 8, k = 16>,
       multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>}
      : (i32, i32, f32) -> !Floats
    func.call @report_struct(%tf32) : (!Floats) -> ()
    %tf32_k8 = nvvm.mma.sp.sync A[%t#0, %t#1] B[%t#4, %t#5] C[%z, %z, %z, %z]
      sparseMetadata[%word_tf32] selector[%c3] {shape = #nvvm.shape<m = 16, n = 8, k = 8>,
       multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>}
      : (i32, i32, f32) -> !Floats
    func.call @report_struct(%tf32_k8) : (!Floats) -> ()
    gpu.return
  }
}

// CHECK: 60 0211e590
// CHECK-NEXT: 7 7433daac
// CHECK-NEXT: -2 25574ca0
// CHECK-NEXT: -19 f9177ded
// CHECK-NEXT: 11 0b6cbb9d
// CHECK-NEXT: 68 6301aef1
// CHECK-NEXT: -14 1087aedf
// CHECK-NEXT: 85 14470e6f
