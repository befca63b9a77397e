; FastISel folds this load into the addition, which then reads what the store has written.

; RUN: llc -mtriple=x86_64 %s -o - | FileCheck %s

; CHECK: movl %e{{..}}, [[ELEMENT:\(.*\)]]
; CHECK: addl [[ELEMENT]],
define void @f(ptr %a, i32 %k, i64 %n) noinline optnone {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %carry = phi i32 [%k, %entry], [%next, %loop]
  %p = getelementptr i32, ptr %a, i64 %i
  %old = load i32, ptr %p
  store i32 %carry, ptr %p
  %next = add i32 %old, %k
  %j = add i64 %i, 1
  %c = icmp slt i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
