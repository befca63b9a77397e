; NVPTX passes the rows of an array of i4 vectors four bytes apart, and their elements two bytes
; apart, so that the first row runs over the second. The array should be read within its 8 bytes.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o - | FileCheck %s

; CHECK: .b8 last_of_first_row_param_0[8]
; CHECK: ld.param{{.*}} [last_of_first_row_param_0+12]
define i4 @last_of_first_row([2 x <8 x i4>] %rows) {
  %row = extractvalue [2 x <8 x i4>] %rows, 0
  %element = extractelement <8 x i4> %row, i32 7
  ret i4 %element
}
