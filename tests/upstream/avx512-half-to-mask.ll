; Under AVX-512, the x86 backend selects no instruction for a bitcast from a half to a mask. It
; should move the bits through an integer register.

; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null
; RUN: not --crash llc -mtriple=x86_64 -mcpu=x86-64-v4 %s -o /dev/null

define <16 x i32> @keep(half %bits, <16 x i32> %x) {
  %mask = bitcast half %bits to <16 x i1>
  %kept = select <16 x i1> %mask, <16 x i32> %x, <16 x i32> zeroinitializer
  ret <16 x i32> %kept
}
