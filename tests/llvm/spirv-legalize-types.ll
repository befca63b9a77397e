; An i24 is held in an i32 and an i128 in two i64s, and arithmetic on a missing float is refused.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-legalize-types --target=vulkan1.2 parts/integers.ll \
; RUN:   | FileCheck %s --implicit-check-not='{{ i(24|128)}}'
; RUN: not %opt --passes=spirv-legalize-types --target=vulkan1.2 parts/quad.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=QUAD

;--- integers.ll
; CHECK-LABEL: @widened(
; CHECK: [[SUM:%.*]] = add i32 {{.*}}, 5
; CHECK: [[WRAPPED:%.*]] = and i32 [[SUM]], 16777215
; CHECK: store i32 [[WRAPPED]], ptr %p
define void @widened(i32 %x, ptr %p) {
  %narrow = trunc i32 %x to i24
  %sum = add i24 %narrow, 5
  %result = zext i24 %sum to i32
  store i32 %result, ptr %p
  ret void
}

; CHECK-LABEL: @halved(
; CHECK: [[LOW:%.*]] = add i64 %x, 5
; CHECK: [[CARRY:%.*]] = icmp ult i64 [[LOW]], %x
; CHECK: [[HIGH:%.*]] = zext i1 [[CARRY]] to i64
; CHECK: store i64 [[HIGH]], ptr %p
define void @halved(i64 %x, ptr %p) {
  %wide = zext i64 %x to i128
  %sum = add i128 %wide, 5
  %high = lshr i128 %sum, 64
  %result = trunc i128 %high to i64
  store i64 %result, ptr %p
  ret void
}

;--- quad.ll
; QUAD: 'sitofp' on fp128 is not supported on vulkan1.2
define void @kernel(i32 %x) {
  %y = sitofp i32 %x to fp128
  ret void
}
