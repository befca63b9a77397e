; The sanitizer hears the size and kind of each access, except those to a thread's own stack.
; RUN: %opt --passes=instrument-accesses --target=cpu %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}Sanitize'

define void @accesses(ptr %p) {
  %own = alloca i16
  ; CHECK: call void @gpurunnerSanitizeAccess(ptr %p, i64 2, i32 0, ptr null,
  ; CHECK-NEXT: %x = load
  %x = load i16, ptr %p
  ; CHECK: store i16 %x, ptr %own
  store i16 %x, ptr %own
  ; CHECK: store i64 7, ptr [[COPY:%[0-9]+]]
  ; CHECK-NEXT: call void @gpurunnerSanitizeAccess(ptr %p, i64 8, i32 1, ptr [[COPY]],
  ; CHECK-NEXT: store i64 7, ptr %p
  store i64 7, ptr %p
  ; CHECK: call void @gpurunnerSanitizeAccess(ptr %p, i64 4, i32 4, ptr null,
  ; CHECK-NEXT: atomicrmw
  ; CHECK-NEXT: call void @gpurunnerSanitizeAcquire(ptr %p)
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ; CHECK: call void @gpurunnerSanitizeFence(i32 0)
  ; CHECK-NEXT: fence release
  fence release
  fence acquire
  ret void
}
