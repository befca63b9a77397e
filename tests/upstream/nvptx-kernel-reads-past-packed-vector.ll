; NVPTX declares a kernel's parameter of eight i4 as four bytes, and reads it as if each element
; had two. The last element should come from byte 3.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o - | FileCheck %s

; CHECK: .b8 last_param_0[4]
; CHECK: ld.param{{.*}} [last_param_0+14]
define ptx_kernel void @last(<8 x i4> %lanes, ptr %to) {
  %last = extractelement <8 x i4> %lanes, i32 7
  %byte = zext i4 %last to i8
  store i8 %byte, ptr %to
  ret void
}
