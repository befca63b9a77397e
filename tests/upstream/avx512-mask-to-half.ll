; Under AVX-512, the x86 backend selects no instruction for a bitcast from a mask to a half. It
; should move the bits through an integer register.

; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null
; RUN: not --crash llc -mtriple=x86_64 -mcpu=x86-64-v4 %s -o /dev/null

define half @signs(<16 x i32> %x) {
  %mask = icmp slt <16 x i32> %x, splat (i32 7)
  %bits = bitcast <16 x i1> %mask to half
  ret half %bits
}
