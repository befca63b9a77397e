; A large kernel is split into parts, and its long stretches into vectorised loops of their own.
; RUN: %python %inputs/repeat.py %s > large.ll
; RUN: %opt --passes=cpu-build-blocks,verify --target=cpu large.ll > loops.ll
; RUN: FileCheck %s --check-prefix=GUARDED < loops.ll
; RUN: FileCheck %s --check-prefix=BARRIERS < loops.ll
; RUN: FileCheck %s --check-prefix=ATOMICS < loops.ll
; RUN: FileCheck %s --check-prefix=SMALL < loops.ll
; RUN: %opt --passes=cpu-build-blocks,verify --target=cpu --sanitize large.ll \
; RUN:   | FileCheck %s --check-prefix=COROUTINE

declare i64 @__cpu_id(i32) memory(none) nounwind willreturn
declare i64 @__cpu_sync_point(i32, i64)

; The optimiser leaves parts alone.
; GUARDED: define internal i32 @guarded.block.part({{.*}}) #[[PART:[0-9]+]]
; GUARDED: sub <{{[0-9]+}} x i32> splat (i32 1),
; GUARDED: br i1 {{.*}} !llvm.loop
; GUARDED: define internal i32 @guarded.block.part.
; GUARDED: sub <{{[0-9]+}} x i32> splat (i32 800),
; GUARDED: attributes #[[PART]] = { noinline {{.*}}optnone
define void @guarded(ptr %p, i64 %n) "block"="64,1,1" {
  %thread = call i64 @__cpu_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %thread
  %inside = icmp ult i64 %thread, %n
  br i1 %inside, label %work, label %end
work:
  %x0 = load i32, ptr %own
  REPEAT 800 %y{i} = mul i32 %x{i}, %x{i} | %x{j} = sub i32 {j}, %y{i}
  store i32 %x800, ptr %own
  br label %end
end:
  ret void
}

; Values take turns in two arrays of the spill area.
; BARRIERS: @barriers.entry = constant {{.*}} { ptr @barriers.block, ptr null, i64 0, i64 512,
; A thread has one suspension, however many its parts have.
; COROUTINE-LABEL: define void @barriers.thread(
; COROUTINE: call i8 @llvm.coro.suspend(
; COROUTINE-NOT: @llvm.coro.suspend(
; COROUTINE: define internal i32 @barriers.thread.part(
; COROUTINE-NOT: call
; COROUTINE: {{^}}}
define void @barriers(ptr %p) "block"="64,1,1" {
  %thread = call i64 @__cpu_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %thread
  %x0 = load i32, ptr %own
  REPEAT 100 call i64 @__cpu_sync_point(i32 0, i64 -1) | %x{j} = add i32 %x{i}, %x{i}
  store i32 %x100, ptr %own
  ret void
}

; No loop ends between the load and the store that an atomic became, so no value is spilled.
; ATOMICS: @atomics.entry = constant {{.*}} { ptr @atomics.block, ptr null, i64 0, i64 0,
define void @atomics(ptr %p) "block"="64,1,1" {
  REPEAT 800 %x{i} = load i32, ptr %p, !gpurunner.was_atomic !{} | %y{i} = add i32 %x{i}, 1 | store i32 %y{i}, ptr %p, !gpurunner.was_atomic !{}
  ret void
}

; SMALL: define void @small.block(
; SMALL-NOT: @small.block.part
define void @small(ptr %p) "block"="64,1,1" {
  REPEAT 10 call i64 @__cpu_sync_point(i32 0, i64 -1) | store i32 {i}, ptr %p
  ret void
}
