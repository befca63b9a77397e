; The primitives of IR/Primitives.h, for NVIDIA GPUs.

declare i1 @__gpurunner_close_channel(i64)

define i32 @__gpurunner_shuffle(i64 %mask, i32 %value, i32 %lane) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %value, i32 %lane, i32 31)
  ret i32 %result
}

define i64 @__gpurunner_active_lanes() alwaysinline convergent {
  %lanes = call i32 @llvm.nvvm.activemask()
  %mask = zext i32 %lanes to i64
  ret i64 %mask
}

define void @__gpurunner_sync_lanes(i64 %mask) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  call void @llvm.nvvm.bar.warp.sync(i32 %lanes)
  ret void
}

define i32 @__gpurunner_dynamic_bytes() alwaysinline {
  %bytes = call i32 asm "mov.u32 $0, %dynamic_smem_size;", "=r"() memory(none) nounwind willreturn
  ret i32 %bytes
}

define void @__gpurunner_sleep() alwaysinline {
  call void @llvm.nvvm.nanosleep(i32 100000)
  ret void
}

define i64 @__gpurunner_launch_id() alwaysinline {
  %grid = call i64 asm "mov.u64 $0, %gridid;", "=l"() memory(none) nounwind willreturn
  %id = add i64 %grid, 1
  ret i64 %id
}

; A trap would poison the CUDA context and kill other failing threads before
; they post, and the driver may lose it while other processes use the GPU.
; Instead the thread closes the channel to later launches and exits; barriers
; and shuffles ignore exited threads. It traps only if no host is connected, as
; when another runtime launched the kernel.
define void @__gpurunner_abort() noinline noreturn cold {
entry:
  %launch = call i64 @__gpurunner_launch_id()
  %isHeard = call i1 @__gpurunner_close_channel(i64 %launch)
  br i1 %isHeard, label %end, label %stop

end:
  call void @llvm.nvvm.exit()
  unreachable

stop:
  call void @llvm.trap()
  unreachable
}
