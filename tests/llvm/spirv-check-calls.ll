; Calls of hooks pass, and indirect calls, recursion and allocation are refused.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-check-calls --target=vulkan1.2 parts/hook.ll | FileCheck %s
; RUN: not %opt --passes=spirv-check-calls --target=vulkan1.2 parts/indirect.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=INDIRECT
; RUN: not %opt --passes=spirv-check-calls --target=vulkan1.2 parts/recursive.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=RECURSIVE
; RUN: not %opt --passes=spirv-check-calls --target=vulkan1.2 parts/heap.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=HEAP

;--- hook.ll
; CHECK: call void @__spirv_barrier()
declare void @__spirv_barrier()
define void @kernel() {
  call void @__spirv_barrier()
  ret void
}

;--- indirect.ll
; INDIRECT: a call through a pointer is not supported on vulkan1.2
define void @kernel(ptr %function) {
  call void %function()
  ret void
}

;--- recursive.ll
; RECURSIVE: recursion is not supported on vulkan1.2
define void @kernel() {
  call void @kernel()
  ret void
}

;--- heap.ll
; HEAP: allocating memory in a kernel is not supported on vulkan1.2
declare ptr @malloc(i64)
define void @kernel() {
  call ptr @malloc(i64 4)
  ret void
}
