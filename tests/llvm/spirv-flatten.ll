; Even a noinline helper is inlined, an abort becomes a return, and the kernel gets a valid name.
; RUN: %opt --passes=spirv-flatten --target=vulkan1.2 %s \
; RUN:   | FileCheck %s --implicit-check-not=@helper --implicit-check-not='call void'

declare void @__gpurunner_abort()

define internal void @helper(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @my_kernel(
; CHECK-NEXT: store i32 1, ptr %p
; CHECK-NEXT: ret void
define void @my.kernel(ptr %p) {
  call void @helper(ptr %p)
  call void @__gpurunner_abort()
  store i32 2, ptr %p
  ret void
}
