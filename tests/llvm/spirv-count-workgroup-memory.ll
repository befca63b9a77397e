; Workgroup memory may fill the device's limit, but not once padding takes it past that.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-lower-accesses,spirv-count-workgroup-memory --target=vulkan1.2 \
; RUN:   parts/full.ll | FileCheck %s
; RUN: not %opt --passes=spirv-lower-accesses,spirv-count-workgroup-memory --target=vulkan1.2 \
; RUN:   parts/padded.ll 2>&1 | FileCheck %s --check-prefix=PADDED

;--- full.ll
; CHECK: define void @kernel(
@words = internal addrspace(3) global [4096 x i64] undef
define void @kernel() {
  store i64 1, ptr addrspace(3) @words, align 8
  ret void
}

;--- padded.ll
; PADDED: the kernel takes 32776 bytes of workgroup memory, but the device's limit is 32768
@words = internal addrspace(3) global [4095 x i64] undef
@one = internal addrspace(3) global i8 undef
@other = internal addrspace(3) global i8 undef
define void @kernel() {
  store i64 1, ptr addrspace(3) @words, align 8
  store i8 2, ptr addrspace(3) @one
  store i8 3, ptr addrspace(3) @other
  ret void
}
