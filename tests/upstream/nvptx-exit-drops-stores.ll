; The optimiser deletes a store that only an exit of the thread follows. It should stay.

; RUN: opt -mtriple=nvptx64 -O2 -S %s | FileCheck %s

; CHECK: define
; CHECK-NOT: store i32 1
; CHECK: call void @llvm.nvvm.exit
define void @leave(ptr %to, i1 %early) {
  store i32 1, ptr %to
  br i1 %early, label %exit, label %rest
exit:
  call void @llvm.nvvm.exit()
  br label %rest
rest:
  store i32 2, ptr %to
  ret void
}
