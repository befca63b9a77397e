; Generic globals and allocas move to global and private memory, and their users get casts.
; RUN: %opt --passes=amdgpu-move-to-own-address-spaces --target=gfx942 %s | FileCheck %s

; CHECK: @table = internal addrspace(1) constant i32 7, align 16
@table = internal constant i32 7, align 16
; CHECK: @shared = internal addrspace(3) global i32 undef
@shared = internal addrspace(3) global i32 undef

define void @kernel() {
  ; CHECK: [[PRIVATE:%.*]] = alloca i32, i64 4, align 32, addrspace(5)
  ; CHECK: [[SLOT:%.*]] = addrspacecast ptr addrspace(5) [[PRIVATE]] to ptr
  %slot = alloca i32, i64 4, align 32
  call void @llvm.lifetime.start.p0(ptr %slot)
  ; CHECK-NEXT: load i32, ptr addrspacecast (ptr addrspace(1) @table to ptr)
  %x = load i32, ptr @table
  ; CHECK: store i32 %x, ptr [[SLOT]]
  store i32 %x, ptr %slot
  ret void
}
