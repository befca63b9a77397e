; Under AVX-512, the x86 backend selects no instruction for this extension, whose result it has to
; both pad and split. It should compile it, as it does one of 16 lanes.

; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null
; RUN: not --crash llc -mtriple=x86_64 -mcpu=x86-64-v4 %s -o /dev/null

define <12 x i64> @extend(<12 x float> %floats) {
  %bits = bitcast <12 x float> %floats to <12 x i32>
  %narrow = trunc <12 x i32> %bits to <12 x i3>
  %wide = sext <12 x i3> %narrow to <12 x i64>
  ret <12 x i64> %wide
}
