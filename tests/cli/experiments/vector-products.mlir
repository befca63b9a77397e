// --fp-contract reaches the multiplications and additions that lowering makes of vector ops.

// DEFINE: %{ptx} = %runner compile %s --emit ptx --target sm_80
// RUN: %{ptx} | FileCheck %s -DOP=mul.rn.f32 --implicit-check-not=fma.
// RUN: %{ptx} --fp-contract | FileCheck %s -DOP=fma.rn.f32 --implicit-check-not=add.rn.f32

!Line = vector<2xf32>
!Square = vector<2x2xf32>

gpu.module @kernels {
  // CHECK: .entry outer
  // CHECK: [[OP]]
  gpu.func @outer(%x: !Line, %c: memref<!Square>) kernel {
    %old = memref.load %c[] : memref<!Square>
    %new = vector.outerproduct %x, %x, %old : !Line, !Line
    memref.store %new, %c[] : memref<!Square>
    gpu.return
  }

  // CHECK: .entry contract
  // CHECK: [[OP]]
  gpu.func @contract(%x: !Line, %a: memref<!Square>, %y: memref<!Line>) kernel {
    %matrix = memref.load %a[] : memref<!Square>
    %new = vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]
    } %matrix, %x, %x : !Square, !Line into !Line
    memref.store %new, %y[] : memref<!Line>
    gpu.return
  }

  // CHECK: .entry reduce
  // CHECK: [[OP]]
  gpu.func @reduce(%x: !Line, %a: memref<!Square>, %y: memref<!Line>) kernel {
    %matrix = memref.load %a[] : memref<!Square>
    %squares = arith.mulf %matrix, %matrix : !Square
    %new = vector.multi_reduction <add>, %squares, %x [1] : !Square to !Line
    memref.store %new, %y[] : memref<!Line>
    gpu.return
  }
}
