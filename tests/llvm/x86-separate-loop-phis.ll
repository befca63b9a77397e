; The addition gets the element as it was before the store.
; RUN: %opt --passes=x86-separate-loop-phis --target=cpu %s | llc | FileCheck %s

; CHECK: movl [[ELEMENT:\(.*\)]], %
; CHECK: movl %{{.*}}, [[ELEMENT]]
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
