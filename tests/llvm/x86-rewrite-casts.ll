; A mask becomes a half by way of a register, and a long ragged extension is padded first.
; RUN: %opt --passes=x86-rewrite-casts --target=cpu %s | FileCheck %s

; CHECK-LABEL: @masks(
define half @masks(<16 x i1> %mask) {
  ; CHECK: %integer = bitcast <16 x i1> %mask to i16
  %integer = bitcast <16 x i1> %mask to i16
  ; CHECK: [[HELD:%.*]] = call i64 asm "", "=r,0"
  ; CHECK-NEXT: [[BITS:%.*]] = trunc i64 [[HELD]] to i16
  ; CHECK-NEXT: bitcast i16 [[BITS]] to half
  %half = bitcast <16 x i1> %mask to half
  ret half %half
}

; CHECK-LABEL: @extensions(
define <9 x i64> @extensions(<9 x i8> %x) {
  ; CHECK: %short = sext <9 x i8> %x to <9 x i32>
  %short = sext <9 x i8> %x to <9 x i32>
  ; CHECK: [[PADDED:%.*]] = sext <16 x i8> {{.*}} to <16 x i64>
  ; CHECK-NEXT: [[CUT:%.*]] = shufflevector <16 x i64> [[PADDED]]
  ; CHECK-NEXT: ret <9 x i64> [[CUT]]
  %long = sext <9 x i8> %x to <9 x i64>
  ret <9 x i64> %long
}
