; For sm_90, NVPTX converts a true i1 to the bf16 1 even as a signed number. It should give -1.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o - | FileCheck %s

; CHECK: selp.b32 [[NUMBER:%r[0-9]+]], 1, 0,
; CHECK-NEXT: cvt.rn.bf16.s32 {{.*}}, [[NUMBER]];
define bfloat @signed(i1 %bit) {
  %number = sitofp i1 %bit to bfloat
  ret bfloat %number
}
