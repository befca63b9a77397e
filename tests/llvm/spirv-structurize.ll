; A loop's two ways out meet in one merge block, where a number says which was taken.
; RUN: %opt --passes=spirv-structurize --target=vulkan1.3 %s | FileCheck %s
; RUN: %opt --passes=spirv-structurize --target=vulkan1.2 %s | FileCheck %s --check-prefix=LAVAPIPE

; CHECK-NOT: @__spirv_
; CHECK: br i1 %a, label %[[MERGE:[0-9]+]], label %body
; CHECK: br i1 %b, label %[[MERGE]], label %[[LATCH:[0-9]+]]
; CHECK: {{^}}[[LATCH]]:
; CHECK-NEXT: br label %loop
; CHECK: {{^}}[[MERGE]]:
; CHECK-NEXT: [[WAY:%.*]] = phi i32
; CHECK-NEXT: icmp eq i32 [[WAY]], 0

; Lavapipe's spare lanes are turned away, and its loops get one more way out.
; LAVAPIPE: call i1 @__spirv_is_running()
; LAVAPIPE: {{^}}loop:
; LAVAPIPE: call i32 @__spirv_block_id(i32 0)
define void @kernel(i1 %a, i1 %b, ptr %p) {
  br label %loop
loop:
  br i1 %a, label %first, label %body
body:
  br i1 %b, label %second, label %loop
first:
  store i32 1, ptr %p
  ret void
second:
  store i32 2, ptr %p
  ret void
}
