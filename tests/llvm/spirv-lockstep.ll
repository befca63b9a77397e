; All threads attend a barrier that only some reach, and a shuffle goes through workgroup memory.
; RUN: %opt --passes=spirv-lockstep --target=vulkan1.2 %s | FileCheck %s

declare i32 @__spirv_thread_id(i32) memory(none)
declare void @__spirv_barrier()
declare i32 @__gpurunner_shuffle(i64, i32, i32)

; CHECK-LABEL: @divergent(
; CHECK: {{^}}some:
; CHECK-NOT: @__spirv_barrier
; CHECK: br label %[[JOIN:[0-9]+]]
; CHECK: {{^}}[[JOIN]]: {{.*}} preds = %some, %
; CHECK-NOT: {{^[0-9]+}}:
; CHECK: call void @__spirv_barrier()
define void @divergent() {
  %thread = call i32 @__spirv_thread_id(i32 0)
  %low = icmp ult i32 %thread, 5
  br i1 %low, label %some, label %end
some:
  call void @__spirv_barrier()
  br label %end
end:
  ret void
}

; CHECK-LABEL: @uniform(
; CHECK-NEXT: br i1 %wanted, label %all, label %end
; CHECK: store i32 %x, ptr addrspace(3)
; CHECK-NEXT: call void @__spirv_barrier()
; CHECK: [[Y:%.*]] = load i32, ptr addrspace(3)
; CHECK-NEXT: call void @__spirv_barrier()
; CHECK-NEXT: store i32 [[Y]], ptr %p
define void @uniform(i1 %wanted, i32 %x, ptr %p) {
  br i1 %wanted, label %all, label %end
all:
  %y = call i32 @__gpurunner_shuffle(i64 -1, i32 %x, i32 3)
  store i32 %y, ptr %p
  br label %end
end:
  ret void
}
