; A barrier for lanes becomes a meeting, and one that leaves lanes out is announced at the start.
; RUN: %opt --passes=cpu-instrument-syncs --target=cpu %s | FileCheck %s

; CHECK: @shared = {{.*}} align 16
@shared = internal addrspace(3) global i32 undef, align 4

declare void @__gpurunner_sync_lanes(i64)

; CHECK-LABEL: @some_lanes(
; CHECK-NEXT: call void @gpurunnerSanitizeExpectPartialOrder()
; CHECK-NEXT: call i64 @__cpu_sync_point(i32 6, i64 15)
; CHECK-NEXT: ret void
define void @some_lanes() {
  call void @__gpurunner_sync_lanes(i64 15)
  ret void
}

; CHECK-LABEL: @all_lanes(
; CHECK-NEXT: call i64 @__cpu_sync_point(i32 6, i64 -1)
; CHECK-NEXT: ret void
define void @all_lanes() {
  call void @__gpurunner_sync_lanes(i64 -1)
  ret void
}
