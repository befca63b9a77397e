; Intrinsics become plain arithmetic, or the 32-bit forms that SPIR-V has.
; RUN: %opt --passes=spirv-expand-intrinsics --target=vulkan1.2 %s | FileCheck %s

declare void @use(i32, i64, i32)

define void @kernel(i32 %x, i32 %y, i64 %wide) {
  ; CHECK: [[LESS:%.*]] = icmp ult i32 %x, %y
  ; CHECK: [[LEAST:%.*]] = select i1 [[LESS]], i32 %x, i32 %y
  %least = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ; CHECK: lshr i64 %wide, 32
  ; CHECK: [[LOW:%.*]] = call i32 @llvm.ctpop.i32(
  ; CHECK: [[HIGH:%.*]] = call i32 @llvm.ctpop.i32(
  ; CHECK: [[SUM:%.*]] = add i32 [[LOW]], [[HIGH]]
  ; CHECK: [[COUNT:%.*]] = zext i32 [[SUM]] to i64
  %count = call i64 @llvm.ctpop.i64(i64 %wide)
  ; CHECK: %native = call i32 @llvm.ctpop.i32(i32 %x)
  %native = call i32 @llvm.ctpop.i32(i32 %x)
  ; CHECK: call void @use(i32 [[LEAST]], i64 [[COUNT]], i32 %native)
  call void @use(i32 %least, i64 %count, i32 %native)
  ret void
}
