; RUN: %opt --target=cpu --passes=cpu-track-accumulators %s | FileCheck %s --implicit-check-not='call {{.*}}@__cpu'

%Sums = type { float, float }
declare %Sums @__cpu_in_flight.8(%Sums, i64)
declare i64 @__cpu_ticket_of.8(%Sums)
declare i64 @issue(i64)

; The ticket follows the accumulator round the loop, and is checked once, at its first real use.
; CHECK-LABEL: @carried
; CHECK: %[[CHAINED:.*]] = phi i64 [ 0, %entry ], [ %ticket, %loop ]
; CHECK: %ticket = call i64 @issue(i64 %[[CHAINED]])
; CHECK-NOT: UseAccumulator
; CHECK: exit:
; CHECK: call void @gpurunnerEmulateUseAccumulator(i32 0, i64 %ticket)
; CHECK-NEXT: fadd
; CHECK-NOT: call void @gpurunnerEmulateUseAccumulator
define float @carried(i1 %again) {
entry:
  br label %loop
loop:
  %sums = phi %Sums [ zeroinitializer, %entry ], [ %next, %loop ]
  %chained = call i64 @__cpu_ticket_of.8(%Sums %sums)
  %ticket = call i64 @issue(i64 %chained)
  %next = call %Sums @__cpu_in_flight.8(%Sums %sums, i64 %ticket)
  br i1 %again, label %loop, label %exit
exit:
  %a = extractvalue %Sums %next, 0
  %b = extractvalue %Sums %next, 1
  %sum = fadd float %a, %b
  %product = fmul float %sum, %b
  ret float %product
}

; Of two accumulators in one struct, only that which is read is checked.
; CHECK-LABEL: @pair
; CHECK: %[[BOTH:.*]] = insertvalue { i64, i64 } %{{.*}}, i64 %second, 1
; CHECK: %[[ONE:.*]] = extractvalue { i64, i64 } %[[BOTH]], 0
; CHECK: call void @gpurunnerEmulateUseAccumulator(i32 0, i64 %[[ONE]])
define float @pair(%Sums %sums, i64 %first, i64 %second) {
  %x = call %Sums @__cpu_in_flight.8(%Sums %sums, i64 %first)
  %y = call %Sums @__cpu_in_flight.8(%Sums %sums, i64 %second)
  %half = insertvalue { %Sums, %Sums } poison, %Sums %x, 0
  %both = insertvalue { %Sums, %Sums } %half, %Sums %y, 1
  %a = extractvalue { %Sums, %Sums } %both, 0, 1
  ret float %a
}
