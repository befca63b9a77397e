; RUN: %opt --passes=nvptx-keep-stores-before-exits --target=sm_80 %s | FileCheck %s

; CHECK: call void asm sideeffect "exit;", "~{memory}"()
; CHECK-NEXT: ret void
define void @leave(ptr %to) {
  store i32 1, ptr %to
  call void @llvm.nvvm.exit()
  ret void
}
