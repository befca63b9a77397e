; RUN: %opt --passes=nvptx-load-sub-bytes-as-words --target=sm_90 %s | FileCheck %s
; RUN: %opt --passes=nvptx-load-sub-bytes-as-words --target=sm_90 %s \
; RUN:   | llc -mtriple=nvptx64 -mcpu=sm_90 | grep ld.global | FileCheck %s --check-prefix=PTX

; CHECK: load <4 x i32>, ptr addrspace(1) %from, align 16, !invariant.load
; PTX:     ld.global{{.*}}.v4.b32
; PTX-NOT: ld.global
define void @unpack(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %nibbles = load <32 x i4>, ptr addrspace(1) %from, align 16, !invariant.load !{}
  %words = sext <32 x i4> %nibbles to <32 x i32>
  store <32 x i32> %words, ptr addrspace(1) %to
  ret void
}
