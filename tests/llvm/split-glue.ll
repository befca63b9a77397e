; A long list of outlined calls moves to a function that is not optimised. Other code stays.
; RUN: sed 's/^.*; repeated$/&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&\n&/' %s > input.ll
; RUN: %opt --passes=split-glue --target=cpu input.ll | FileCheck %s

declare ptr @__gpurunner_outlined_shared_0()
declare void @__gpurunner_outlined_shared_1(ptr)

; CHECK-LABEL: define float @model(
; CHECK-NOT:  outlined
; CHECK:      call void @[[PIECE:model[.a-z]*]](
; CHECK:      fadd float
; CHECK-NEXT: call void @__gpurunner_outlined_shared_1(
; CHECK-NEXT: ret float
define float @model(float %x) {
  %buffer = call ptr @__gpurunner_outlined_shared_0()
  call void @__gpurunner_outlined_shared_1(ptr %buffer) ; repeated
  %sum = fadd float %x, %x
  call void @__gpurunner_outlined_shared_1(ptr %buffer)
  ret float %sum
}

; CHECK:          define internal void @[[PIECE]]({{.*}} #[[ATTRIBUTES:[0-9]+]]
; CHECK:          call ptr @__gpurunner_outlined_shared_0()
; CHECK-COUNT-16: call void @__gpurunner_outlined_shared_1(
; CHECK:          attributes #[[ATTRIBUTES]] = { noinline optnone }
