; A long function with many calls stays, unless it needs to know its thread.
; RUN: %python %inputs/repeat.py %s > calls.ll
; RUN: %opt --passes=cpu-inline --target=cpu calls.ll \
; RUN:   | FileCheck %s --implicit-check-not=@short --implicit-check-not=@rare \
; RUN:       --implicit-check-not=@threaded

declare i64 @__cpu_id(i32)

; CHECK: define internal i64 @long(
define internal i64 @long(i64 %x0) {
  REPEAT 600 %x{j} = call i64 @short(i64 %x{i})
  ret i64 %x600
}

define internal i64 @short(i64 %x) {
  %y = mul i64 %x, %x
  ret i64 %y
}

define internal i64 @rare(i64 %x0) {
  REPEAT 600 %x{j} = mul i64 %x{i}, %x{i}
  ret i64 %x600
}

define internal i64 @threaded() {
  %x0 = call i64 @__cpu_id(i32 0)
  REPEAT 600 %x{j} = mul i64 %x{i}, %x{i}
  ret i64 %x600
}

; CHECK: define void @kernel(
; CHECK-COUNT-20: call i64 @long(
define void @kernel(i64 %x) {
  REPEAT 20 call i64 @long(i64 %x) | call i64 @threaded()
  REPEAT 2 call i64 @rare(i64 %x)
  ret void
}
