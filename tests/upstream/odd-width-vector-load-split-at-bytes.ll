; Instruction selection splits the load of a vector of 6-bit elements at bytes, though they are
; packed. Only the first element is set here, so the last should be 0.

; RUN: lli -mcpu=x86-64 %s | FileCheck %s --match-full-lines

@bits = global i72 5, align 16
@lanes = global <12 x i16> zeroinitializer
@format = constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

; CHECK: 5
define i32 @main() {
  %narrow = load <12 x i6>, ptr @bits
  %wide = zext <12 x i6> %narrow to <12 x i16>
  store volatile <12 x i16> %wide, ptr @lanes
  %last = extractelement <12 x i16> %wide, i32 11
  %number = zext i16 %last to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %number)
  ret i32 0
}
