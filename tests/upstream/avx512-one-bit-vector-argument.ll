; Under AVX-512 and without optimisation, the x86 backend cannot pass a vector of one bit to a
; function. It should pass it as it does on other processors.

; RUN: llc -O0 -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null
; RUN: not --crash llc -O0 -mtriple=x86_64 -mcpu=x86-64-v4 %s -o /dev/null

declare void @take(<1 x i1>)

define void @pass_on(<1 x i1> %bit) {
entry:
  br label %next
next:
  call void @take(<1 x i1> %bit)
  ret void
}
