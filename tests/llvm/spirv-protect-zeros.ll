; An operand that may be zero is hidden behind an xor, on a device that may be lavapipe.
; RUN: %opt --passes=spirv-protect-zeros --target=vulkan1.2 %s | FileCheck %s
; RUN: %opt --passes=spirv-protect-zeros --target=vulkan1.3 %s \
; RUN:   | FileCheck %s --check-prefix=DISCRETE

; CHECK: [[GRID:%.*]] = call i32 @__spirv_grid_size(i32 2)
; CHECK: [[ZERO:%.*]] = lshr i32 [[GRID]], 31
define void @kernel(float %x) {
  ; CHECK: [[BITS:%.*]] = bitcast float %x to i32
  ; CHECK: [[SAME:%.*]] = xor i32 [[BITS]], [[ZERO]]
  ; CHECK: [[HIDDEN:%.*]] = bitcast i32 [[SAME]] to float
  ; CHECK: %twice = fmul float [[HIDDEN]], 2.0
  %twice = fmul float %x, 2.0
  ; CHECK: xor i32 0, [[ZERO]]
  ; CHECK: %quotient = fdiv float %twice, %
  %quotient = fdiv float %twice, 0.0
  ret void
}

; DISCRETE: %twice = fmul float %x, 2.0
; DISCRETE-NEXT: %quotient = fdiv float %twice, 0.0
