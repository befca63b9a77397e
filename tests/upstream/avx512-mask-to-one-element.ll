; Under AVX-512, the x86 backend selects no instruction for a bitcast from a mask to a vector of one
; element. It should move the bits through an integer register.

; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null
; RUN: not --crash llc -mtriple=x86_64 -mcpu=x86-64-v4 %s -o /dev/null

define <1 x i4> @pack(<4 x i1> %mask) {
  %nibble = bitcast <4 x i1> %mask to <1 x i4>
  ret <1 x i4> %nibble
}
