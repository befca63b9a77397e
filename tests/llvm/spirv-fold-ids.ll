; Ids and sizes become constants where the block size decides them, and otherwise get a range.
; RUN: %opt --passes=spirv-fold-ids --target=vulkan1.2 %s | FileCheck %s

declare i32 @__spirv_thread_id(i32)
declare i32 @__spirv_block_size(i32)
declare void @use(i32, i32, i32)

; CHECK-LABEL: @known(
; CHECK-NEXT: %x = call range(i32 0, 48) i32 @__spirv_thread_id(i32 0)
; CHECK-NEXT: call void @use(i32 %x, i32 0, i32 48)
define void @known() "block"="48,1,1" {
  %x = call i32 @__spirv_thread_id(i32 0)
  %y = call i32 @__spirv_thread_id(i32 1)
  %size = call i32 @__spirv_block_size(i32 0)
  call void @use(i32 %x, i32 %y, i32 %size)
  ret void
}

; CHECK-LABEL: @unknown(
; CHECK-NEXT: call range(i32 0, 64) i32 @__spirv_thread_id(i32 2)
; CHECK-NEXT: call range(i32 1, 1025) i32 @__spirv_block_size(i32 0)
define void @unknown() {
  %z = call i32 @__spirv_thread_id(i32 2)
  %size = call i32 @__spirv_block_size(i32 0)
  ret void
}
