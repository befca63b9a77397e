; Only a function whose address escapes enters the run, which a constructor has saved for it.
; RUN: %opt --passes=enter-run-in-callbacks --target=cpu %s | FileCheck %s

; CHECK: @llvm.global_ctors = {{.*}} ptr @[[CONSTRUCTOR:[a-z_]+]],

declare void @library(ptr)

; CHECK: define void @callback(
; CHECK-NEXT: [[SAVED:%.*]] = load ptr, ptr @__gpurunner_run
; CHECK-NEXT: call void @gpurunnerEnterRun(ptr [[SAVED]])
define void @callback() {
  ret void
}

; CHECK: define void @called(
; CHECK-NEXT: ret void
define void @called() {
  ret void
}

define void @main() {
  call void @library(ptr @callback)
  call void @called()
  ret void
}

; CHECK: define internal void @[[CONSTRUCTOR]](
; CHECK-NEXT: [[SHARED:%.*]] = call ptr @gpurunnerShareRun()
; CHECK-NEXT: store ptr [[SHARED]], ptr @__gpurunner_run
