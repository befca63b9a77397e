// nvvm.wmma loads, multiplies and stores random matrices of each type, in several shapes and both
// layouts. Each line has the result's first word and a checksum of its bits, as an H200 gives them.
// REQUIRES: cpu || tma
// ARGS: --block 32

!H = vector<2xf16>
!Halves8 = !llvm.struct<(!H, !H, !H, !H, !H, !H, !H, !H)>
!Halves4 = !llvm.struct<(!H, !H, !H, !H)>
!Floats8 = !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
!Words8 = !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
!Words4 = !llvm.struct<(i32, i32, i32, i32)>
!Words2 = !llvm.struct<(i32, i32)>
!Doubles2 = !llvm.struct<(f64, f64)>
#row = #nvvm.mma_layout<row>
#col = #nvvm.mma_layout<col>
#a = #nvvm.mma_frag<a>
#b = #nvvm.mma_frag<b>
#c = #nvvm.mma_frag<c>
#f16 = #nvvm.mma_type<f16>
#tf32 = #nvvm.mma_type<tf32>
#f32 = #nvvm.mma_type<f32>
#f64 = #nvvm.mma_type<f64>
#s8 = #nvvm.mma_type<s8>
#s32 = #nvvm.mma_type<s32>

gpu.module @kernels {
  llvm.mlir.global internal @in() {addr_space = 3 : i32, alignment = 32} : !llvm.array<1024 x i32>
  llvm.mlir.global internal @out() {addr_space = 3 : i32, alignment = 32} : !llvm.array<1024 x i32>

  func.func @hash(%x: i32) -> i32 {
    %factor = arith.constant 0x2545F491 : i32
    %once = arith.muli %x, %factor : i32
    %low, %high = arith.mului_extended %once, %factor : i32
    %mixed = arith.xori %low, %high : i32
    return %mixed : i32
  }

  // Fills the input with words whose `random` bits are noise, and clears the output.
  func.func @prepare(%random: i32, %set: i32) -> (!llvm.ptr<3>, !llvm.ptr<3>) {
    %c0 = arith.constant 0 : i32
    %c32 = arith.constant 32 : i32
    %c1024 = arith.constant 1024 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %in = llvm.mlir.addressof @in : !llvm.ptr<3>
    %out = llvm.mlir.addressof @out : !llvm.ptr<3>
    gpu.barrier
    scf.for %i = %lane to %c1024 step %c32 : i32 {
      %noise = func.call @hash(%i) : (i32) -> i32
      %kept = arith.andi %noise, %random : i32
      %word = arith.ori %kept, %set : i32
      %to_in = llvm.getelementptr %in[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
      %to_out = llvm.getelementptr %out[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
      llvm.store %word, %to_in : i32, !llvm.ptr<3>
      llvm.store %c0, %to_out : i32, !llvm.ptr<3>
    }
    gpu.barrier
    return %in, %out : !llvm.ptr<3>, !llvm.ptr<3>
  }

  func.func @report(%out: !llvm.ptr<3>) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c1024 = arith.constant 1024 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %reports = arith.cmpi eq, %lane, %c0 : i32
    gpu.barrier
    scf.if %reports {
      %checksum = scf.for %i = %c0 to %c1024 step %c1 iter_args(%so_far = %c0) -> i32 : i32 {
        %from = llvm.getelementptr %out[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
        %word = llvm.load %from : !llvm.ptr<3> -> i32
        %sum = arith.addi %so_far, %word : i32
        %mixed = func.call @hash(%sum) : (i32) -> i32
        scf.yield %mixed : i32
      }
      %first = llvm.load %out : !llvm.ptr<3> -> i32
      gpu.printf "%08x %08x\n", %first, %checksum : i32, i32
    }
    return
  }

  func.func @f16() {
    %random = arith.constant 0x8FFF8FFF : i32
    %set = arith.constant 0x30003000 : i32
    %stride = arith.constant 40 : i32
    %in, %out = func.call @prepare(%random, %set) : (i32, i32) -> (!llvm.ptr<3>, !llvm.ptr<3>)
    %a = nvvm.wmma.load %in, %stride {frag = #a, eltype = #f16, layout = #row,
      m = 8 : i32, n = 32 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Halves8
    %b = nvvm.wmma.load %in, %stride {frag = #b, eltype = #f16, layout = #col,
      m = 8 : i32, n = 32 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Halves8
    %c = nvvm.wmma.load %in, %stride {frag = #c, eltype = #f16, layout = #col,
      m = 8 : i32, n = 32 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Halves4
    %a0 = llvm.extractvalue %a[0] : !Halves8
    %a1 = llvm.extractvalue %a[1] : !Halves8
    %a2 = llvm.extractvalue %a[2] : !Halves8
    %a3 = llvm.extractvalue %a[3] : !Halves8
    %a4 = llvm.extractvalue %a[4] : !Halves8
    %a5 = llvm.extractvalue %a[5] : !Halves8
    %a6 = llvm.extractvalue %a[6] : !Halves8
    %a7 = llvm.extractvalue %a[7] : !Halves8
    %b0 = llvm.extractvalue %b[0] : !Halves8
    %b1 = llvm.extractvalue %b[1] : !Halves8
    %b2 = llvm.extractvalue %b[2] : !Halves8
    %b3 = llvm.extractvalue %b[3] : !Halves8
    %b4 = llvm.extractvalue %b[4] : !Halves8
    %b5 = llvm.extractvalue %b[5] : !Halves8
    %b6 = llvm.extractvalue %b[6] : !Halves8
    %b7 = llvm.extractvalue %b[7] : !Halves8
    %c0 = llvm.extractvalue %c[0] : !Halves4
    %c1 = llvm.extractvalue %c[1] : !Halves4
    %c2 = llvm.extractvalue %c[2] : !Halves4
    %c3 = llvm.extractvalue %c[3] : !Halves4
    %d = nvvm.wmma.mma %a0, %a1, %a2, %a3, %a4, %a5, %a6, %a7, %b0, %b1, %b2, %b3, %b4, %b5, %b6,
      %b7, %c0, %c1, %c2, %c3 {eltypeA = #f16, eltypeB = #f16, layoutA = #row, layoutB = #col,
      m = 8 : i32, n = 32 : i32, k = 16 : i32}
      : (!H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H, !H) -> !Halves4
    %d0 = llvm.extractvalue %d[0] : !Halves4
    %d1 = llvm.extractvalue %d[1] : !Halves4
    %d2 = llvm.extractvalue %d[2] : !Halves4
    %d3 = llvm.extractvalue %d[3] : !Halves4
    nvvm.wmma.store %out, %stride, %d0, %d1, %d2, %d3 {eltype = #f16, layout = #row, m = 8 : i32,
      n = 32 : i32, k = 16 : i32} : !llvm.ptr<3>, !H, !H, !H, !H
    func.call @report(%out) : (!llvm.ptr<3>) -> ()
    return
  }

  func.func @s8() {
    %random = arith.constant 0xFFFFFFFF : i32
    %set = arith.constant 0x00000000 : i32
    %stride = arith.constant 32 : i32
    %in, %out = func.call @prepare(%random, %set) : (i32, i32) -> (!llvm.ptr<3>, !llvm.ptr<3>)
    %a = nvvm.wmma.load %in, %stride {frag = #a, eltype = #s8, layout = #col,
      m = 16 : i32, n = 16 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Words2
    %b = nvvm.wmma.load %in, %stride {frag = #b, eltype = #s8, layout = #row,
      m = 16 : i32, n = 16 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Words2
    %c = nvvm.wmma.load %in, %stride {frag = #c, eltype = #s32, layout = #row,
      m = 16 : i32, n = 16 : i32, k = 16 : i32} : (!llvm.ptr<3>) -> !Words8
    %a0 = llvm.extractvalue %a[0] : !Words2
    %a1 = llvm.extractvalue %a[1] : !Words2
    %b0 = llvm.extractvalue %b[0] : !Words2
    %b1 = llvm.extractvalue %b[1] : !Words2
    %c0 = llvm.extractvalue %c[0] : !Words8
    %c1 = llvm.extractvalue %c[1] : !Words8
    %c2 = llvm.extractvalue %c[2] : !Words8
    %c3 = llvm.extractvalue %c[3] : !Words8
    %c4 = llvm.extractvalue %c[4] : !Words8
    %c5 = llvm.extractvalue %c[5] : !Words8
    %c6 = llvm.extractvalue %c[6] : !Words8
    %c7 = llvm.extractvalue %c[7] : !Words8
    %d = nvvm.wmma.mma %a0, %a1, %b0, %b1, %c0, %c1, %c2, %c3, %c4, %c5, %c6, %c7 {eltypeA = #s8,
      eltypeB = #s32, layoutA = #col, layoutB = #row, m = 16 : i32, n = 16 : i32, k = 16 : i32}
      : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !Words8
    %d0 = llvm.extractvalue %d[0] : !Words8
    %d1 = llvm.extractvalue %d[1] : !Words8
    %d2 = llvm.extractvalue %d[2] : !Words8
    %d3 = llvm.extractvalue %d[3] : !Words8
    %d4 = llvm.extractvalue %d[4] : !Words8
    %d5 = llvm.extractvalue %d[5] : !Words8
    %d6 = llvm.extractvalue %d[6] : !Words8
    %d7 = llvm.extractvalue %d[7] : !Words8
    nvvm.wmma.store %out, %stride, %d0, %d1, %d2, %d3, %d4, %d5, %d6, %d7 {eltype = #s32,
      layout = #col, m = 16 : i32, n = 16 : i32, k = 16 : i32}
      : !llvm.ptr<3>, i32, i32, i32, i32, i32, i32, i32, i32
    func.call @report(%out) : (!llvm.ptr<3>) -> ()
    return
  }

  func.func @tf32() {
    %random = arith.constant 0x81FFFFFF : i32
    %set = arith.constant 0x3E000000 : i32
    %stride = arith.constant 24 : i32
    %in, %out = func.call @prepare(%random, %set) : (i32, i32) -> (!llvm.ptr<3>, !llvm.ptr<3>)
    %a = nvvm.wmma.load %in, %stride {frag = #a, eltype = #tf32, layout = #row,
      m = 16 : i32, n = 16 : i32, k = 8 : i32} : (!llvm.ptr<3>) -> !Words4
    %b = nvvm.wmma.load %in, %stride {frag = #b, eltype = #tf32, layout = #row,
      m = 16 : i32, n = 16 : i32, k = 8 : i32} : (!llvm.ptr<3>) -> !Words4
    %c = nvvm.wmma.load %in, %stride {frag = #c, eltype = #f32, layout = #col,
      m = 16 : i32, n = 16 : i32, k = 8 : i32} : (!llvm.ptr<3>) -> !Floats8
    %a0 = llvm.extractvalue %a[0] : !Words4
    %a1 = llvm.extractvalue %a[1] : !Words4
    %a2 = llvm.extractvalue %a[2] : !Words4
    %a3 = llvm.extractvalue %a[3] : !Words4
    %b0 = llvm.extractvalue %b[0] : !Words4
    %b1 = llvm.extractvalue %b[1] : !Words4
    %b2 = llvm.extractvalue %b[2] : !Words4
    %b3 = llvm.extractvalue %b[3] : !Words4
    %c0 = llvm.extractvalue %c[0] : !Floats8
    %c1 = llvm.extractvalue %c[1] : !Floats8
    %c2 = llvm.extractvalue %c[2] : !Floats8
    %c3 = llvm.extractvalue %c[3] : !Floats8
    %c4 = llvm.extractvalue %c[4] : !Floats8
    %c5 = llvm.extractvalue %c[5] : !Floats8
    %c6 = llvm.extractvalue %c[6] : !Floats8
    %c7 = llvm.extractvalue %c[7] : !Floats8
    %d = nvvm.wmma.mma %a0, %a1, %a2, %a3, %b0, %b1, %b2, %b3, %c0, %c1, %c2, %c3, %c4, %c5, %c6,
      %c7 {eltypeA = #tf32, eltypeB = #f32, layoutA = #row, layoutB = #row, m = 16 : i32,
      n = 16 : i32, k = 8 : i32}
      : (i32, i32, i32, i32, i32, i32, i32, i32, f32, f32, f32, f32, f32, f32, f32, f32) -> !Floats8
    %d0 = llvm.extractvalue %d[0] : !Floats8
    %d1 = llvm.extractvalue %d[1] : !Floats8
    %d2 = llvm.extractvalue %d[2] : !Floats8
    %d3 = llvm.extractvalue %d[3] : !Floats8
    %d4 = llvm.extractvalue %d[4] : !Floats8
    %d5 = llvm.extractvalue %d[5] : !Floats8
    %d6 = llvm.extractvalue %d[6] : !Floats8
    %d7 = llvm.extractvalue %d[7] : !Floats8
    nvvm.wmma.store %out, %stride, %d0, %d1, %d2, %d3, %d4, %d5, %d6, %d7 {eltype = #f32,
      layout = #row, m = 16 : i32, n = 16 : i32, k = 8 : i32}
      : !llvm.ptr<3>, f32, f32, f32, f32, f32, f32, f32, f32
    func.call @report(%out) : (!llvm.ptr<3>) -> ()
    return
  }

  func.func @f64() {
    %random = arith.constant 0x803FFFFF : i32
    %set = arith.constant 0x3FC00000 : i32
    %stride = arith.constant 12 : i32
    %in, %out = func.call @prepare(%random, %set) : (i32, i32) -> (!llvm.ptr<3>, !llvm.ptr<3>)
    %a = nvvm.wmma.load %in, %stride {frag = #a, eltype = #f64, layout = #row,
      m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr<3>) -> f64
    %b = nvvm.wmma.load %in, %stride {frag = #b, eltype = #f64, layout = #col,
      m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr<3>) -> f64
    %c = nvvm.wmma.load %in, %stride {frag = #c, eltype = #f64, layout = #row,
      m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr<3>) -> !Doubles2
    %c0 = llvm.extractvalue %c[0] : !Doubles2
    %c1 = llvm.extractvalue %c[1] : !Doubles2
    %d = nvvm.wmma.mma %a, %b, %c0, %c1 {eltypeA = #f64, eltypeB = #f64, layoutA = #row,
      layoutB = #col, m = 8 : i32, n = 8 : i32, k = 4 : i32} : (f64, f64, f64, f64) -> !Doubles2
    %d0 = llvm.extractvalue %d[0] : !Doubles2
    %d1 = llvm.extractvalue %d[1] : !Doubles2
    nvvm.wmma.store %out, %stride, %d0, %d1 {eltype = #f64, layout = #row, m = 8 : i32, n = 8 : i32,
      k = 4 : i32} : !llvm.ptr<3>, f64, f64
    func.call @report(%out) : (!llvm.ptr<3>) -> ()
    return
  }

  gpu.func @products() kernel {
    func.call @f16() : () -> ()
    func.call @s8() : () -> ()
    func.call @tf32() : () -> ()
    func.call @f64() : () -> ()
    gpu.return
  }
}

// CHECK: c0e3482a de6da486
// CHECK-NEXT: 0000e3db 7de994d3
// CHECK-NEXT: 3f2bd705 a055a2c1
// CHECK-NEXT: 0b747a9d 2f0aead9
