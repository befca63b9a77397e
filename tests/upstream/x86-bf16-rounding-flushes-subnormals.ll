; With either feature, the x86 backend rounds to bf16 with an instruction that flushes subnormals to
; zero. It should keep them, as it does without the features.

; RUN: llc -mtriple=x86_64 -mattr=+avx512bf16,+avx512vl %s -o - | FileCheck %s
; RUN: llc -mtriple=x86_64 -mattr=+avxneconvert %s -o - | FileCheck %s

; CHECK: vcvtneps2bf16 %xmm0, %xmm0
; CHECK-NEXT: ret
define bfloat @narrow(float %wide) {
  %narrow = fptrunc float %wide to bfloat
  ret bfloat %narrow
}
