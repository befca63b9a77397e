; A loop of loads is marked for unrolling, unless its step is a power of two or it may be waiting.
; RUN: %opt --passes=unroll-strided-loops --target=sm_80 %s | FileCheck %s

define void @loops(ptr %p, i64 %n, i64 %stride) {
entry:
  br label %strided
strided:
  %i = phi i64 [ 0, %entry ], [ %i.next, %strided ]
  %x = load i32, ptr %p
  %i.next = add i64 %i, %stride
  %i.more = icmp slt i64 %i, %n
  ; CHECK: br i1 %i.more, {{.*}} !llvm.loop [[LOOP:![0-9]+]]
  br i1 %i.more, label %strided, label %even
even:
  %j = phi i64 [ 0, %strided ], [ %j.next, %even ]
  %y = load i32, ptr %p
  %j.next = add i64 %j, 128
  %j.more = icmp slt i64 %j, %n
  ; CHECK: br i1 %j.more, label %even, label %waiting{{$}}
  br i1 %j.more, label %even, label %waiting
waiting:
  %k = phi i64 [ 0, %even ], [ %k.next, %waiting ]
  %z = load atomic i32, ptr %p monotonic, align 4
  %k.next = add i64 %k, %stride
  %k.more = icmp slt i64 %k, %n
  ; CHECK: br i1 %k.more, label %waiting, label %end{{$}}
  br i1 %k.more, label %waiting, label %end
end:
  ret void
}

; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:![0-9]+]]}
; CHECK: [[HINT]] = !{!"llvm.loop.unroll.count", i32 4}
