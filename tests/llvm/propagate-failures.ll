; A call that may fail the run, even through another function, is followed by a test and a return.
; RUN: %opt --passes=propagate-failures --target=cpu %s | FileCheck %s

declare void @gpurunnerAssertionFailed(ptr)
declare void @harmless()

; CHECK-LABEL: define void @fails(
; CHECK-NEXT: call void @gpurunnerAt(
; CHECK-NEXT: call void @gpurunnerAssertionFailed(
; CHECK-NEXT: call {{.*}} @gpurunnerFailed()
define void @fails(ptr %message) {
  call void @gpurunnerAssertionFailed(ptr %message)
  ret void
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT: call void @harmless()
; CHECK-NEXT: call void @fails(
; CHECK-NEXT: [[STATE:%.*]] = call {{.*}} @gpurunnerFailed()
; CHECK-NEXT: [[FAILED:%.*]] = icmp ne {{.*}} [[STATE]], 0
; CHECK-NEXT: br i1 [[FAILED]], label %failed,
; CHECK: {{^}}failed:
; CHECK-NEXT: ret i32 0
define i32 @caller(ptr %message) {
  call void @harmless()
  call void @fails(ptr %message)
  ret i32 7
}

; A shared function's caller names the site. A GPU op does nothing after a failure, so one test
; serves for the calls before it too.
; CHECK-LABEL: define void @__gpurunner_outlined_shared_gpu_0(
; CHECK-NEXT: call void @gpurunnerWaitAll()
declare void @gpurunnerWaitAll()
define void @__gpurunner_outlined_shared_gpu_0() {
  call void @gpurunnerWaitAll()
  ret void
}

; CHECK-LABEL: define void @model(
; CHECK-NEXT: call void @gpurunnerAt(
; CHECK-NEXT: call void @__gpurunner_outlined_shared_gpu_0()
; CHECK-NEXT: call void @gpurunnerAt(
; CHECK-NEXT: call void @__gpurunner_outlined_shared_gpu_0()
; CHECK-NEXT: call {{.*}} @gpurunnerFailed()
define void @model() {
  call void @__gpurunner_outlined_shared_gpu_0()
  call void @__gpurunner_outlined_shared_gpu_0()
  call void @harmless()
  ret void
}
