; Arguments are loaded from the uniform buffer as the host lays them out, if they fit in it.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-bind-arguments --target=vulkan1.2 parts/fits.ll | FileCheck %s
; RUN: not %opt --passes=spirv-bind-arguments --target=vulkan1.2 parts/large.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LARGE
; RUN: not %opt --passes=spirv-bind-arguments --target=vulkan1.2 parts/byval.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BYVAL

;--- fits.ll
; CHECK: [[X:%.*]] = load i8, {{.*}} @__spirv_launch, i64 [[#FIRST:]])
; CHECK: [[P:%.*]] = load ptr, {{.*}} @__spirv_launch, i64 [[#FIRST+8]])
; CHECK: store i8 [[X]], ptr [[P]]
define void @kernel(i8 %x, ptr %p) {
  store i8 %x, ptr %p
  ret void
}

;--- large.ll
; LARGE: the kernel's arguments take 16384 bytes, but the limit is
define void @kernel([4096 x i32] %x) {
  ret void
}

;--- byval.ll
; BYVAL: a 'byval' argument is not supported on vulkan1.2
define void @kernel(ptr byval(i32) %x) {
  ret void
}
