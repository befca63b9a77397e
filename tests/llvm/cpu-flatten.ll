; Helpers are inlined and block sizes folded, and a barrier that cannot be inlined is refused.
; RUN: split-file %s parts
; RUN: %opt --passes=cpu-inline,cpu-flatten --target=cpu parts/inlined.ll \
; RUN:   | FileCheck %s --implicit-check-not=@helper
; RUN: not %opt --passes=cpu-inline,cpu-flatten --target=cpu parts/recursive.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

;--- inlined.ll
declare i64 @__cpu_id(i32)
declare i64 @__cpu_sync_point(i32, i64)

define internal i64 @helper() noinline {
  call i64 @__cpu_sync_point(i32 0, i64 -1)
  %block_size = call i64 @__cpu_id(i32 7)
  ret i64 %block_size
}

; CHECK-LABEL: @kernel(
; CHECK-NEXT: call i64 @__cpu_sync_point(i32 0, i64 -1)
; CHECK-NEXT: store i64 48, ptr %p
define void @kernel(ptr %p) "block"="48,1,1" {
  %x = call i64 @helper()
  store i64 %x, ptr %p
  ret void
}

;--- recursive.ll
declare i64 @__cpu_sync_point(i32, i64)

; REFUSED: cannot wait for other threads in a function that is recursive
define internal void @helper() {
  call i64 @__cpu_sync_point(i32 0, i64 -1)
  call void @helper()
  ret void
}

define void @kernel() {
  call void @helper()
  ret void
}
