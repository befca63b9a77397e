; Unless lines are asked for, the debug information that carries sites is dropped.
; RUN: %opt --passes=replace-sites --target=sm_80 %s \
; RUN:   | FileCheck %s --implicit-check-not='!dbg' --implicit-check-not='!DI'

; CHECK: define void @kernel(
; CHECK-NEXT: store i32 1, ptr %p
define void @kernel(ptr %p) !dbg !3 {
  store i32 1, ptr %p, !dbg !DILocation(line: 7, scope: !3)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "<site>", directory: "")
!3 = distinct !DISubprogram(file: !2, line: 5, spFlags: DISPFlagDefinition, unit: !1)
