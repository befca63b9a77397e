; Device globals get offsets in a buffer that the launch names, unless they hold an address.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-bind-globals --target=vulkan1.2 parts/numbers.ll | FileCheck %s
; RUN: not %opt --passes=spirv-bind-globals --target=vulkan1.2 parts/address.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ADDRESS

;--- numbers.ll
@first = internal constant i32 7
@second = internal global i32 0
@shared = internal addrspace(3) global i32 undef

; CHECK: [[BUFFER:%.*]] = load ptr, {{.*}} @__spirv_launch
; CHECK: [[FIRST:%.*]] = getelementptr i8, ptr [[BUFFER]], i64 0
; CHECK: [[SECOND:%.*]] = getelementptr i8, ptr %{{.*}}, i64 16
define void @kernel() {
  ; CHECK: load i32, ptr [[FIRST]]
  %x = load i32, ptr @first
  ; CHECK: store i32 %x, ptr [[SECOND]]
  store i32 %x, ptr @second
  ; CHECK: store i32 %x, ptr addrspace(3) @shared
  store i32 %x, ptr addrspace(3) @shared
  ret void
}

;--- address.ll
; ADDRESS: a global that starts out as an address is not supported on vulkan1.2
@pointer = internal global ptr @pointer
define void @kernel() {
  %x = load ptr, ptr @pointer
  ret void
}
