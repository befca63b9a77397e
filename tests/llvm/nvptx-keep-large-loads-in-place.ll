; A loaded value of 128 bytes or more is frozen before its store, and LLVM then loads it in time.
; RUN: %opt --passes=nvptx-keep-large-loads-in-place --target=sm_80 %s > kept.ll
; RUN: FileCheck %s < kept.ll
; RUN: llc -mtriple=nvptx64 -mcpu=sm_80 kept.ll -o - | FileCheck %s --check-prefix=PTX

; PTX-COUNT-8: ld.global.v4.b32
; PTX-NOT: ld.global.b8
define void @swap(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %large = load <32 x i32>, ptr addrspace(1) %a, align 16
  %small = load <16 x i32>, ptr addrspace(1) %b, align 16
  ; CHECK: store <16 x i32> %small,
  store <16 x i32> %small, ptr addrspace(1) %a, align 16
  ; CHECK-NEXT: [[FROZEN:%.*]] = freeze <32 x i32> %large
  ; CHECK-NEXT: store <32 x i32> [[FROZEN]],
  store <32 x i32> %large, ptr addrspace(1) %b, align 16
  ret void
}
