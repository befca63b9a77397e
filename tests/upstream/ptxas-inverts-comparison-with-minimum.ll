; ptxas takes whether a 16-bit minimum equals its bound from a predicate that the minimum sets, in
; the wrong sense. Without a GPU, this checks that it still emits those two instructions.

; REQUIRES: ptxas
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o kernel.ptx
; RUN: %ptxas -arch sm_90 kernel.ptx -o kernel.cubin
; RUN: llvm-readelf -x .text.is_capped kernel.cubin | FileCheck %s

; VIMNMX.U16x2 R0, P0, P0, R0, 0x7, PT
; CHECK: 48780000 07000000 00028003
; SEL R5, RZ, 0x1, !P0
; CHECK-NEXT: 077805ff 01000000 00000004
define ptx_kernel void @is_capped(i16 %x, ptr addrspace(1) %to) {
  %capped = call i16 @llvm.umin(i16 %x, i16 7)
  %at_bound = icmp eq i16 %capped, 7
  %flag = zext i1 %at_bound to i32
  store i32 %flag, ptr addrspace(1) %to
  ret void
}
