; Switches become branches, `unreachable` a return, and a cycle with two ways in gets one.
; RUN: %opt --passes=normalize-control-flow --target=cpu %s \
; RUN:   | FileCheck %s --implicit-check-not='switch i32' --implicit-check-not=' unreachable'

; CHECK-LABEL: @cases(
; CHECK: icmp eq i32 %x, 3
; CHECK: {{^}}never:
; CHECK-NEXT: ret void
define void @cases(i32 %x) {
  switch i32 %x, label %end [ i32 3, label %never ]
never:
  unreachable
end:
  ret void
}

; CHECK-LABEL: @two_entries(
; CHECK: br label %[[HUB:[0-9]+]]
; CHECK: {{^}}left: {{.*}} preds = %[[HUB]]{{$}}
; CHECK: {{^}}right: {{.*}} preds = %[[HUB]]{{$}}
; CHECK: {{^}}[[HUB]]:
; CHECK-NEXT: phi i32
define void @two_entries(i1 %start, i1 %again) {
  br i1 %start, label %left, label %right
left:
  br label %right
right:
  br i1 %again, label %left, label %end
end:
  ret void
}

; CHECK-LABEL: @has_result(
; CHECK-NEXT: unreachable
define i32 @has_result() {
  unreachable
}
