; Arrays are accessed by element and buffers by address, and an array of unknown size is refused.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-lower-accesses --target=vulkan1.2 parts/static.ll \
; RUN:   | FileCheck %s --implicit-check-not=getelementptr
; RUN: not %opt --passes=spirv-lower-accesses --target=vulkan1.2 parts/dynamic.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DYNAMIC

;--- static.ll
@shared = internal addrspace(3) global [8 x i32] undef

define void @kernel(ptr %p, i32 %i) {
  ; CHECK: [[ELEMENT:%.*]] = inttoptr i32 %i to ptr addrspace(16)
  ; CHECK: store i32 7, ptr addrspace(16) [[ELEMENT]]
  %element = getelementptr i32, ptr addrspace(3) @shared, i32 %i
  store i32 7, ptr addrspace(3) %element
  ; CHECK: [[ADDRESS:%.*]] = inttoptr i64 {{.*}} to ptr addrspace(1)
  ; CHECK: store i8 9, ptr addrspace(1) [[ADDRESS]]
  store i8 9, ptr %p
  ; An atomic on a byte becomes a compare-and-swap of the word around it.
  ; CHECK: and i64 {{.*}}, -4
  ; CHECK: cmpxchg ptr addrspace(1) {{.*}}, i32
  atomicrmw add ptr %p, i8 1 monotonic
  ret void
}

;--- dynamic.ll
; DYNAMIC: private memory whose size or number of copies is known only at run time is not supported
define void @kernel(i32 %n) {
  %buffer = alloca i32, i32 %n
  store volatile i32 1, ptr %buffer
  ret void
}
