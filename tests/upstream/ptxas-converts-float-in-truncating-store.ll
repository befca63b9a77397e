; To store the low bits of a float op's result, ptxas converts it to an integer, and should just
; truncate. Without a GPU, this shows in that both kernels get the same machine code.

; REQUIRES: ptxas
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o kernels.ptx
; RUN: %ptxas -arch sm_90 kernels.ptx -o kernels.cubin
; RUN: llvm-readelf -x .text.truncates kernels.cubin | grep '^0x' > truncates
; RUN: llvm-readelf -x .text.converts kernels.cubin | grep '^0x' > converts
; RUN: cmp truncates converts

define ptx_kernel void @truncates(float %x, ptr addrspace(1) %to) {
  %twice = fadd float %x, %x
  %bits = bitcast float %twice to i32
  %low = trunc i32 %bits to i16
  store i16 %low, ptr addrspace(1) %to
  ret void
}

define ptx_kernel void @converts(float %x, ptr addrspace(1) %to) {
  %twice = fadd float %x, %x
  %whole = fptoui float %twice to i16
  store i16 %whole, ptr addrspace(1) %to
  ret void
}
