; The primitives of IR/Primitives.h for the CPU, on top of Hooks.h. The constant
; arguments are values of cpu::Id and cpu::Wait.

; It is sized for 1024 threads, and is linked in after the limit on workgroup
; memory is checked, so it does not count against that.
@exchange = internal addrspace(3) global [1024 x i32] undef, align 64

@__cpu_subgroup_size = external constant i64

declare i64 @__cpu_id(i32)
declare i64 @__cpu_sync_point(i32, i64)
declare void @gpurunnerCpuPost(i32, ptr, i32) nounwind

define i32 @__gpurunner_shuffle(i64 %mask, i32 %value, i32 %lane) {
  %thread = call i64 @__cpu_id(i32 3)
  %own = getelementptr inbounds i32, ptr addrspace(3) @exchange, i64 %thread
  store i32 %value, ptr addrspace(3) %own
  call i64 @__cpu_sync_point(i32 1, i64 %mask)

  %size = load i64, ptr @__cpu_subgroup_size
  %wide = zext i32 %lane to i64
  %ownLane = urem i64 %thread, %size
  %otherLane = urem i64 %wide, %size
  %first = sub nuw nsw i64 %thread, %ownLane
  %source = add nuw nsw i64 %first, %otherLane
  %other = getelementptr inbounds i32, ptr addrspace(3) @exchange, i64 %source
  %loaded = load i32, ptr addrspace(3) %other
  %result = freeze i32 %loaded
  ; The next shuffle must not overwrite what a later lane has yet to read.
  call i64 @__cpu_sync_point(i32 1, i64 %mask)
  ret i32 %result
}

define i64 @__gpurunner_active_lanes() {
  %lanes = call i64 @__cpu_sync_point(i32 2, i64 -1)
  ret i64 %lanes
}

define void @__gpurunner_sync_lanes(i64 %mask) {
  call i64 @__cpu_sync_point(i32 1, i64 %mask)
  ret void
}

define i32 @__gpurunner_dynamic_bytes() {
  %wide = call i64 @__cpu_id(i32 16)
  %bytes = trunc i64 %wide to i32
  ret i32 %bytes
}

define void @__gpurunner_post(i32 %message, ptr %words, i32 %count) alwaysinline {
  call void @gpurunnerCpuPost(i32 %message, ptr %words, i32 %count)
  ret void
}
