; A vector of sub-byte elements is loaded, stored and passed as one integer of whole bytes.
; RUN: %opt --passes=pack-odd-vectors --target=cpu %s | FileCheck %s

; CHECK-LABEL: @accesses(
define void @accesses(ptr %p) {
  ; CHECK: load volatile i16, ptr %p
  %odd = load volatile <2 x i6>, ptr %p
  ; CHECK: store i16 {{.*}}, ptr %p
  store <2 x i6> %odd, ptr %p
  ; CHECK: load i16, ptr %p
  %ragged = load <3 x i4>, ptr %p
  ; CHECK: %whole = load <2 x i4>, ptr %p
  %whole = load <2 x i4>, ptr %p
  ; CHECK: call i8 @passed(i8
  %result = call <2 x i4> @passed(<2 x i4> %whole)
  ret void
}

; CHECK-LABEL: define i8 @passed(i8 %0)
; CHECK: lshr i8 %0, 4
; CHECK: shl i8 {{.*}}, 4
; CHECK: ret i8
define <2 x i4> @passed(<2 x i4> %x) {
  ret <2 x i4> %x
}
