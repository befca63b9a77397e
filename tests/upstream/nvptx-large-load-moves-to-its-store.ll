; NVPTX reads a value of 128 bytes where it is stored, and not where it is loaded. So this copies
; zeros, where it should copy what they replace.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 %s -o - | FileCheck %s

; CHECK-NOT: ld.global
; CHECK: st.global.v4.b32
; CHECK: ld.global.b8
define void @take(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %row = load <32 x i32>, ptr addrspace(1) %from, align 16
  store <32 x i32> zeroinitializer, ptr addrspace(1) %from, align 16
  store <32 x i32> %row, ptr addrspace(1) %to, align 16
  ret void
}
