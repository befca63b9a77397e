; A sum of halves is computed in f32 and rounded in software, unless the device has f16.
; RUN: %opt --passes=spirv-legalize-floats --target=vulkan1.2 %s \
; RUN:   | FileCheck %s --implicit-check-not=fpext --implicit-check-not=fptrunc \
; RUN:   --implicit-check-not='call {{.*}}@__gpurunner_'
; RUN: %opt --passes=spirv-legalize-floats --target=vulkan1.3 %s \
; RUN:   | FileCheck %s --check-prefix=NATIVE

; CHECK-LABEL: define void @kernel(
; CHECK: bitcast half %x to i16
; CHECK: bitcast half %y to i16
; CHECK: fadd nnan float
; CHECK: [[SUM:%.*]] = bitcast i16 {{.*}} to half
; CHECK: store half [[SUM]], ptr %p
; NATIVE: %sum = fadd nnan half %x, %y
define void @kernel(half %x, half %y, ptr %p) {
  %sum = fadd nnan half %x, %y
  store half %sum, ptr %p
  ret void
}
