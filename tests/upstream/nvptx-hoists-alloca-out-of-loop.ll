; NVPTX makes an alloca of a constant size a part of the frame, even in a loop. Each trip should get
; memory of its own, from PTX's `alloca`.

; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 -mattr=+ptx80 %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=alloca.u

declare i1 @keep(ptr)

; CHECK: __local_depot0[8]
define void @collect() {
entry:
  br label %loop
loop:
  %cell = alloca i64
  %again = call i1 @keep(ptr %cell)
  br i1 %again, label %loop, label %end
end:
  ret void
}
