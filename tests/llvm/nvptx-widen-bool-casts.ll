; A signed conversion of an i1 becomes a choice between -1 and 0, and other conversions stay.
; RUN: %opt --passes=nvptx-widen-bool-casts --target=sm_80 %s | FileCheck %s

define bfloat @casts(i1 %bit, i8 %byte) {
  ; CHECK: [[SIGNED:%.*]] = select i1 %bit, bfloat 0xRBF80, bfloat 0xR0000
  %signed = sitofp i1 %bit to bfloat
  ; CHECK-NEXT: uitofp i1 %bit to bfloat
  %unsigned = uitofp i1 %bit to bfloat
  ; CHECK-NEXT: sitofp i8 %byte to bfloat
  %wider = sitofp i8 %byte to bfloat
  ; CHECK-NEXT: ret bfloat [[SIGNED]]
  ret bfloat %signed
}
