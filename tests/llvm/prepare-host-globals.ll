; The program's own globals become writable and aligned to 64 bytes, and no others do.
; RUN: %opt --passes=prepare-host-globals --target=cpu %s | FileCheck %s

; CHECK: @table = global [2 x i32] [i32 1, i32 2], align 64
@table = constant [2 x i32] [i32 1, i32 2]

; CHECK: @stricter = global i32 0, align 256
@stricter = global i32 0, align 256

; CHECK: @imported = external constant i32{{$}}
@imported = external constant i32

; CHECK: @llvm.used = {{.*}} section "llvm.metadata"{{$}}
@llvm.used = appending global [1 x ptr] [ptr @table], section "llvm.metadata"
