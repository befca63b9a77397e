; vector-combine narrows this load to 15 lanes of 4 bits, and instruction selection takes the rest
; of their last byte for zeros. The bitcast then has bits of lane 15, and should give 12.

; RUN: lli -mcpu=x86-64 %s | FileCheck %s --match-full-lines --check-prefix=RIGHT
; RUN: opt -mtriple=x86_64-linux-gnu -passes=vector-combine %s | lli -mcpu=x86-64 \
; RUN:   | FileCheck %s --match-full-lines

@nibbles = global i64 u0xFC00000000000000, align 16
@bytes = global <3 x i32> zeroinitializer
@format = constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

; RIGHT: 12
; CHECK: 252
define i32 @main() {
  %all = load <16 x i4>, ptr @nibbles, align 16
  %row = shufflevector <16 x i4> %all, <16 x i4> poison,
                       <6 x i32> <i32 14, i32 0, i32 1, i32 2, i32 3, i32 4>
  %bytes = bitcast <6 x i4> %row to <3 x i8>
  %wide = zext <3 x i8> %bytes to <3 x i32>
  store <3 x i32> %wide, ptr @bytes
  %first = load volatile i32, ptr @bytes
  call i32 (ptr, ...) @printf(ptr @format, i32 %first)
  ret i32 0
}
