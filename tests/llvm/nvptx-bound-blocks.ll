; A known block size becomes a bound, and a streaming loop is unrolled unless sanitizing.
; RUN: %opt --passes=nvptx-bound-blocks --target=sm_80 %s | FileCheck %s
; RUN: %opt --passes=nvptx-bound-blocks --target=sm_80 --sanitize %s \
; RUN:   | FileCheck %s --check-prefix=SANITIZE

; SANITIZE-NOT: !llvm.loop
; SANITIZE: { "block"="64,2,1" "nvvm.maxntid"="64,2,1" }

; CHECK: @streams({{.*}}) [[STREAMS:#[0-9]+]]
; CHECK: br i1 %more, {{.*}} !llvm.loop
define void @streams(ptr %p, i64 %n) "block"="64,2,1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK: @unknown() {
define void @unknown() {
  ret void
}

; CHECK: @exact() [[EXACT:#[0-9]+]]
define void @exact() "block"="32,1,1" "nvvm.reqntid"="32" {
  ret void
}

; CHECK: [[STREAMS]] = { "block"="64,2,1" "nvvm.maxntid"="64,2,1" "nvvm.minctasm"="1" }
; CHECK: [[EXACT]] = { "block"="32,1,1" "nvvm.reqntid"="32" }
; CHECK: !{!"llvm.loop.unroll.count", i32 8}
