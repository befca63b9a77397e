; Comparisons and products take the low 32 bits of their operands, if those are all that they have.
; RUN: %opt --passes=narrow-indices --target=sm_80 %s | FileCheck %s

define void @indices(i64 range(i64 0, 4294967296) %a, i64 range(i64 0, 4294967297) %big) {
entry:
  ; Bit 31 is no sign, so the comparison must become unsigned.
  ; CHECK: [[LOW:%.*]] = trunc i64 %a to i32
  ; CHECK-NEXT: %less = icmp ult i32 [[LOW]], 100
  %less = icmp slt i64 %a, 100
  ; The product itself may need 64 bits.
  ; CHECK: [[FACTOR:%.*]] = zext i32 {{.*}} to i64
  ; CHECK-NEXT: %product = mul i64 [[FACTOR]], 12
  %product = mul i64 %a, 12
  ; CHECK-NEXT: %wide = icmp slt i64 %a, %big
  %wide = icmp slt i64 %a, %big
  br label %loop
loop:
  ; CHECK: %inner = mul i64 %a, 12
  %inner = mul i64 %a, 12
  ; CHECK-NEXT: %again = icmp slt i64 %a, 100
  %again = icmp slt i64 %a, 100
  br i1 %again, label %loop, label %end
end:
  ret void
}
