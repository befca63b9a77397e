; A block of at most 256 threads loses its bound, unless it also asks for a number of blocks.
; RUN: %opt --passes=nvptx-drop-needless-bounds --target=sm_80 %s | FileCheck %s

; CHECK: attributes #0 = { "block"="16,16,1" }
define void @small() "block"="16,16,1" "nvvm.maxntid"="16,16,1" {
  ret void
}

; CHECK: attributes #1 = { "block"="257,1,1" "nvvm.maxntid"="257,1,1" }
define void @large() "block"="257,1,1" "nvvm.maxntid"="257,1,1" {
  ret void
}

; CHECK: attributes #2 = { "block"="32,1,1" "nvvm.maxntid"="32,1,1" "nvvm.minctasm"="1" }
define void @streams() "block"="32,1,1" "nvvm.maxntid"="32,1,1" "nvvm.minctasm"="1" {
  ret void
}
