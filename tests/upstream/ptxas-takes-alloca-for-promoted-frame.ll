; ptxas takes an `alloca` for an address in a frame that it has promoted to registers, and drops the
; store to it. Without a GPU, this shows in that the machine code lacks the value that is stored.

; REQUIRES: ptxas
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 %s -o kernel.ptx
; RUN: %ptxas -arch sm_90 kernel.ptx -o kernel.cubin
; RUN: llvm-readelf -x .text.sum kernel.cubin | FileCheck %s --implicit-check-not=77777777

; CHECK: 55555555
define ptx_kernel void @sum(i64 %size, i64 %i, ptr addrspace(1) %to) {
  %dynamic = alloca i32, i64 %size
  %static = alloca [2 x i32]
  store i32 u0x77777777, ptr %dynamic
  store <2 x i32> <i32 u0x55555555, i32 1>, ptr %static, align 4
  %in_dynamic = getelementptr i32, ptr %dynamic, i64 %i
  %in_static = getelementptr i32, ptr %static, i64 %i
  %a = load i32, ptr %in_dynamic
  %b = load i32, ptr %in_static
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
