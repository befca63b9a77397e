; An alloca in a loop moves to the entry block, unless a later trip can still read it.
; RUN: %opt --passes=hoist-allocas --target=cpu %s | FileCheck %s

; CHECK-LABEL: entry:
; CHECK-NEXT: %dead = alloca i32
; CHECK-NEXT: br label %loop
; CHECK: %carried = alloca i32
; CHECK-NEXT: %escaped = alloca i32
define void @slots(ptr %out) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ %out, %entry ], [ %carried, %loop ]
  %dead = alloca i32
  %carried = alloca i32
  %escaped = alloca i32
  store i32 1, ptr %dead
  store i32 2, ptr %carried
  store ptr %escaped, ptr %out
  %x = load i32, ptr %previous
  %again = icmp ne i32 %x, 2
  br i1 %again, label %loop, label %end
end:
  ret void
}
