; If a way into an irreducible cycle loops on itself, fix-irreducible drops that edge's value from
; its phi, which is invalid IR. The phi should keep the value.

; RUN: opt %s -passes=fix-irreducible -disable-verify -S | FileCheck %s

declare i1 @decide(i32)

define void @tangle(i1 %starts_left) {
entry:
  br i1 %starts_left, label %left, label %right
; CHECK: {{^}}left:
; CHECK-NEXT: %from = phi i32 [ 2, %right ], [ %from.moved, %irr.guard ]{{$}}
; CHECK: br i1 %stays, label %left,
left:
  %from = phi i32 [ 0, %entry ], [ 1, %left ], [ 2, %right ]
  %stays = call i1 @decide(i32 %from)
  br i1 %stays, label %left, label %right
right:
  %ends = call i1 @decide(i32 3)
  br i1 %ends, label %end, label %left
end:
  ret void
}
