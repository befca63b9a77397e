; A math function is inlined from our library, unless it is on f32 and may be approximate.
; RUN: %opt --passes=spirv-call-math-library --target=vulkan1.2 %s | FileCheck %s

; CHECK-LABEL: define void @exact(
; CHECK-NOT: {{@llvm.exp.f32|@__gpurunner_}}
; CHECK: {{fmul|@llvm.fma}}
; CHECK-NOT: {{@llvm.exp.f32|@__gpurunner_}}
; CHECK: store float {{.*}}, ptr %p
define void @exact(float %x, ptr %p) {
  %y = call float @llvm.exp.f32(float %x)
  store float %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @approximate(
; CHECK-NEXT: call afn float @llvm.exp.f32(float %x)
; CHECK-NOT: {{@llvm.exp.f64|@__gpurunner_}}
; CHECK: store double {{.*}}, ptr %p
define void @approximate(float %x, double %wide, ptr %p) {
  %y = call afn float @llvm.exp.f32(float %x)
  %z = call afn double @llvm.exp.f64(double %wide)
  store double %z, ptr %p
  ret void
}
