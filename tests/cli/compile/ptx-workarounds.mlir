// The PTX has none of the forms that ptxas or LLVM's backend is known to get wrong.

// DEFINE: %{ptx} = %runner compile --emit ptx --target sm_90 -o -
// RUN: %{ptx} %s | FileCheck %s
// RUN: %{ptx} %S/../../programs/types/low-bits-of-floats.mlir | FileCheck %s --check-prefix=LOW
// RUN: %{ptx} %S/../../programs/types/true-to-bf16.mlir | FileCheck %s --check-prefix=TRUE
// RUN: %{ptx} %S/../../programs/types/clamp-then-compare.mlir | FileCheck %s --check-prefix=CLAMP
// RUN: %{ptx} %S/../../programs/stack/table-in-kernel.mlir | FileCheck %s --check-prefix=STACK

// LOW: and.b64 low0, %rd{{[0-9]+}}, 4294967295; st.global.b32 [{{.*}}], low0;
// LOW: and.b32 low0, %r{{[0-9]+}}, 65535; st.global.b16 [{{.*}}], low0;
// LOW: and.b16 low0, %rs{{[0-9]+}}, 255; st.global.b8 [{{.*}}], low0;

// TRUE: selp.b16 {{.*}}, 0xBF80, 0x0000

// CLAMP: min.u32 wide0
// CLAMP: max.s32 wide0

// The table and the arena.
// STACK: __local_depot{{[0-9]+}}[1{{[0-9][0-9][0-9][0-9]}}]
// STACK-NOT: alloca.

// CHECK: shr.u32 high
gpu.module @kernels {
  gpu.func @kernel(%from: !llvm.ptr, %to: !llvm.ptr) kernel {
    %values = llvm.load %from {alignment = 8} : !llvm.ptr -> vector<24xbf16>
    %zeros = arith.constant dense<0.0> : vector<24xbf16>
    %is_nan = arith.cmpf uno, %values, %values : vector<24xbf16>
    %numbers = arith.select %is_nan, %zeros, %values : vector<24xi1>, vector<24xbf16>
    %wide = arith.extf %numbers : vector<24xbf16> to vector<24xf32>
    llvm.store %wide, %to : vector<24xf32>, !llvm.ptr
    gpu.return
  }
}
