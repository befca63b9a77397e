; A loop yields if an atomic read decides when it ends, or when sanitizing, if any read does.
; RUN: %opt --passes=cpu-yield-in-spin-loops --target=cpu %s \
; RUN:   | FileCheck %s --implicit-check-not='call i64'
; RUN: %opt --passes=cpu-yield-in-spin-loops --target=cpu --sanitize %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SANITIZE \
; RUN:   --implicit-check-not='call i64'

; CHECK-LABEL: @spins(
; CHECK: load atomic {{.*}} !gpurunner.observed
; CHECK: call i64 @__cpu_sync_point(i32 3, i64 -1)
; CHECK-NEXT: br label %loop
define void @spins(ptr %flag) {
  br label %loop
loop:
  %x = load atomic i32, ptr %flag monotonic, align 4
  %unset = icmp eq i32 %x, 0
  br i1 %unset, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @plain(
; SANITIZE: call i64 @__cpu_sync_point(i32 3, i64 -1)
define void @plain(ptr %flag) {
  br label %loop
loop:
  %unset = load i1, ptr %flag
  br i1 %unset, label %loop, label %end
end:
  ret void
}

; A compare-and-swap that is retried with what it found waits for no one.
; CHECK-LABEL: @retries(
define void @retries(ptr %p) {
entry:
  br label %loop
loop:
  %guess = phi i32 [ 0, %entry ], [ %found, %loop ]
  %pair = cmpxchg ptr %p, i32 %guess, i32 1 monotonic monotonic
  %found = extractvalue { i32, i1 } %pair, 0
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %end, label %loop
end:
  ret void
}
