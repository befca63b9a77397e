; Inline PTX gains a comment with its site, and keeps its constraints and side effects.
; RUN: %opt --passes=nvptx-mark-inline-ptx --target=sm_80 %s | FileCheck %s

define void @kernel() !dbg !3 {
  ; CHECK: call i32 asm sideeffect "mov.u32 $0, %clock; // site 7", "=r"()
  %time = call i32 asm sideeffect "mov.u32 $0, %clock;", "=r"(), !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "<site>", directory: "")
!3 = distinct !DISubprogram(file: !2, line: 5, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, scope: !3)
