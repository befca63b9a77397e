; The copy's loads are merged as on the GPU, and each block, branch and access has a point.
; RUN: %opt --passes=cpu-add-traced-kernels --target=cpu %s | FileCheck %s

; CHECK-LABEL: define void @pairs(
; CHECK-NOT: gpurunnerEmulateTrace
; CHECK-COUNT-2: load float

; CHECK-LABEL: define void @pairs.entry.traced({{.*}} !gpurunner.trace
; CHECK: call void @gpurunnerEmulateTrace(i32 0, i64 0, i64 0)
; CHECK: call void @gpurunnerEmulateTrace(i32 1,
; CHECK-NEXT: br i1 %is_wanted
; CHECK: call void @gpurunnerEmulateTrace(i32 2, i64 0, i64 0)
; CHECK: call void @gpurunnerEmulateTrace(i32 3,
; CHECK-NEXT: load <2 x float>
; CHECK: call void @gpurunnerEmulateTrace(i32 4,
; CHECK-NEXT: store float
; The lanes reconverge where the paths join.
; CHECK: call i64 @__cpu_sync_point(i32 2, i64 -1)
; CHECK-NEXT: call void @gpurunnerEmulateTrace(i32 5, i64 0, i64 0)
define void @pairs(ptr align 8 %from, ptr %to, i1 %is_wanted) {
  br i1 %is_wanted, label %add, label %end
add:
  %next = getelementptr inbounds float, ptr %from, i64 1
  %first = load float, ptr %from, align 4
  %second = load float, ptr %next, align 4
  %sum = fadd float %first, %second
  store float %sum, ptr %to
  br label %end
end:
  ret void
}
