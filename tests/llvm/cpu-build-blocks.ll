; A barrier splits a kernel into two loops over threads; when sanitizing, it suspends a coroutine.
; RUN: %opt --passes=cpu-build-blocks --target=cpu %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@__cpu_'
; RUN: %opt --passes=cpu-build-blocks --target=cpu --sanitize %s \
; RUN:   | FileCheck %s --check-prefix=COROUTINE

; CHECK: @kernel.entry = constant {{.*}} { ptr @kernel.block, ptr null,
; CHECK: define {{.*}} @kernel.block(
; COROUTINE: @kernel.entry = constant {{.*}} { ptr null, ptr @[[THREAD:[a-z.]+]],
; COROUTINE: define {{.*}} @[[THREAD]](
; COROUTINE: store i32 11,
; COROUTINE: call i8 @llvm.coro.suspend(
; COROUTINE: store i32 22,

declare i64 @__cpu_id(i32) memory(none)
declare i64 @__cpu_sync_point(i32, i64)

define void @kernel(ptr %p) "block"="48,1,1" {
  %thread = call i64 @__cpu_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %thread
  ; CHECK: store i32 11,
  ; CHECK: icmp {{.*}}, 48
  store i32 11, ptr %own
  call i64 @__cpu_sync_point(i32 0, i64 -1)
  ; CHECK: store i32 22,
  ; CHECK: icmp {{.*}}, 48
  store i32 22, ptr %own
  ret void
}
