; Checks of private memory cost nothing where the optimiser can prove that they pass.
; RUN: %opt --passes='instrument-accesses,default<O2>' --target=cpu %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}Sanitize' --implicit-check-not=alloca

declare void @__gpurunner_private_1(ptr, i64, i64)

; CHECK-LABEL: define {{.*}} @filled
define i32 @filled(i32 %x) {
entry:
  %tile = alloca [4 x i32]
  call void @__gpurunner_private_1(ptr %tile, i64 4, i64 4)
  br label %fill
fill:
  %i = phi i64 [0, %entry], [%next, %fill]
  %element = getelementptr i32, ptr %tile, i64 %i
  store i32 %x, ptr %element
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %read, label %fill
read:
  %last = getelementptr i32, ptr %tile, i64 3
  %value = load i32, ptr %last
  ; CHECK: ret i32 %x
  ret i32 %value
}

; Only the descriptor for the report is left on the stack.
; CHECK-LABEL: define {{.*}} @sometimes_written
; CHECK: alloca [9 x i64]
; CHECK: br i1 %writes
; CHECK: call void @gpurunnerSanitizeDeclare
; CHECK-NEXT: call void @gpurunnerSanitizeAccess
; CHECK-NEXT: unreachable
define i32 @sometimes_written(i32 %x, i1 %writes) {
entry:
  %own = alloca i32
  call void @__gpurunner_private_1(ptr %own, i64 4, i64 1)
  br i1 %writes, label %write, label %read
write:
  store i32 %x, ptr %own
  br label %read
read:
  %value = load i32, ptr %own
  ret i32 %value
}
