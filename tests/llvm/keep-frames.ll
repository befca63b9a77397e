; Calls keep their own sites and their callers' frames, but a recursion may keep its tail calls.
; RUN: %opt --passes=keep-frames --target=cpu %s | FileCheck %s

; CHECK: define void @outer() [[FLAT:#[0-9]+]]
; CHECK-NEXT: call void @again() [[CALL:#[0-9]+]]
define void @outer() {
  call void @again()
  ret void
}

; CHECK: define void @again() [[RECURSIVE:#[0-9]+]]
define void @again() {
  call void @again()
  ret void
}

; CHECK: define void @jump(ptr %next) [[RECURSIVE]]
define void @jump(ptr %next) {
  call void %next()
  ret void
}

; CHECK: attributes [[FLAT]] = { uwtable "disable-tail-calls"="true" }
; CHECK: attributes [[RECURSIVE]] = { uwtable }
; CHECK: attributes [[CALL]] = { nomerge }
