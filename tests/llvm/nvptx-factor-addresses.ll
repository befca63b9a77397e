; RUN: %opt --passes='nvptx-factor-addresses,function(instsimplify)' --target=sm_90 %s \
; RUN:   | FileCheck %s --implicit-check-not=mul.wide

; The element [row - 1, column + 2].
; CHECK-LABEL: @above(
; CHECK:      [[BYTES:%.*]] = mul i64 %column, 4
; CHECK-NEXT: [[SHARED:%.*]] = getelementptr i8, ptr %in, i64 [[BYTES]]
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 %row to i32
; CHECK-NEXT: [[SCALED:%.*]] = mul i32 [[LOW]], 4
; CHECK-DAG:  [[FACTOR:%.*]] = add i32 [[SCALED]], -4
; CHECK-DAG:  [[STRIDE:%.*]] = trunc i64 %stride to i32
; CHECK:      [[ROWS:%.*]] = call i64 asm "mul.wide.s32 {{.*}}(i32 [[FACTOR]], i32 [[STRIDE]])
; CHECK-NEXT: [[SUM:%.*]] = getelementptr i8, ptr [[SHARED]], i64 [[ROWS]]
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr [[SUM]], i64 8
; CHECK-NEXT: load float, ptr [[ADDRESS]]
define float @above(ptr %in, i64 range(i64 0, 2147483648) %stride, i16 %i, i32 %j) {
  %row = zext i16 %i to i64
  %column = zext i32 %j to i64
  %start = mul i64 %stride, %row
  %above = sub i64 %start, %stride
  %first = getelementptr float, ptr %in, i64 %above
  %right = add i64 %column, 2
  %address = getelementptr float, ptr %first, i64 %right
  %x = load float, ptr %address
  ret float %x
}

; The others stay, for a factor may not fit in 32 bits.
; CHECK-LABEL: @any_stride(
define float @any_stride(ptr %in, i64 %stride, i16 %i) {
  %row = zext i16 %i to i64
  %start = mul i64 %stride, %row
  %address = getelementptr float, ptr %in, i64 %start
  %x = load float, ptr %address
  ret float %x
}

define float @many_rows(ptr %in, i64 range(i64 0, 2147483648) %stride, i30 %i) {
  %row = zext i30 %i to i64
  %start = mul i64 %stride, %row
  %address = getelementptr float, ptr %in, i64 %start
  %x = load float, ptr %address
  ret float %x
}
