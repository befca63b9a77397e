; LLVM folds a bitcast between constant vectors as if one element's width divided the other's. This
; one gets three lanes, and should be <i6 1, i6 8, i6 -16, i6 0>.

; RUN: opt %s -passes=instsimplify -disable-verify -S | FileCheck %s

define <4 x i6> @regroup() {
  ; CHECK: ret <3 x i6>
  %lanes = bitcast <3 x i8> <i8 1, i8 2, i8 3> to <4 x i6>
  ret <4 x i6> %lanes
}
