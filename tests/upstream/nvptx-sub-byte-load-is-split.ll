; NVPTX loads an aligned vector of 16 bytes in eight pieces, if its elements have four bits.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o - | FileCheck %s

; CHECK-COUNT-8: ld.global.b16
define void @dequantize(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %weights = load <32 x i4>, ptr addrspace(1) %from, align 16
  %floats = sitofp <32 x i4> %weights to <32 x float>
  store <32 x float> %floats, ptr addrspace(1) %to, align 16
  ret void
}
