; LLVM peels a loop to get rid of a comparison, but not one with a barrier.
; RUN: %opt --passes='keep-pipelines-rolled,function(loop-unroll)' --target=sm_80 %s | FileCheck %s

; CHECK-LABEL: @plain(
; CHECK: loop.peel
define void @plain(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %isEarly = icmp slt i32 %i, 2
  br i1 %isEarly, label %early, label %latch
early:
  store volatile i32 %i, ptr %out
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @pipeline(
; CHECK-NOT: loop.peel:
define void @pipeline(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %isEarly = icmp slt i32 %i, 2
  br i1 %isEarly, label %early, label %latch
early:
  store volatile i32 %i, ptr %out
  br label %latch
latch:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
