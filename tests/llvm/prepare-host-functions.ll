; A host function keeps its null accesses, probes its stack, and aligns its buffers to 64 bytes.
; RUN: %opt --passes=prepare-host-functions --target=cpu %s | FileCheck %s

; CHECK: define void @main() [[ATTRIBUTES:#[0-9]+]] {
define void @main() section "own" {
  ; CHECK: %buffer = alloca float, i64 8, align 64
  %buffer = alloca float, i64 8, align 4
  ; CHECK: %stricter = alloca float, i64 8, align 128
  %stricter = alloca float, i64 8, align 128
  ; CHECK: %scalar = alloca float, align 4
  %scalar = alloca float, align 4
  ret void
}

; CHECK: attributes [[ATTRIBUTES]] = { null_pointer_is_valid "probe-stack"="inline-asm" }
