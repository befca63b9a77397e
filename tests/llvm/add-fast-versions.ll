; A kernel assumes what its launches are proved to guarantee, and otherwise only a copy of it does.
; RUN: %opt --passes=add-fast-versions --target=sm_80 %s \
; RUN:   | FileCheck %s --implicit-check-not='_fast('

; CHECK-LABEL: @proved(ptr align 16 %in, ptr align 16 %out, i64 range(i64 0, 2147483648) %n)
; CHECK-NEXT: load {{.*}} !invariant.load
; CHECK-SAME: !alias.scope [[IN:![0-9]+]], !noalias [[OUT:![0-9]+]]
; CHECK-NEXT: store {{.*}} !alias.scope [[OUT]], !noalias [[IN]]
define void @proved(ptr %in, ptr %out, i64 %n) "roles"="rwe" "proved" {
  %x = load i32, ptr %in
  store i32 %x, ptr %out
  ret void
}

; After a fence, an input may hold what other work has written.
; CHECK-LABEL: @fenced(ptr align 16 %in,
; CHECK-NOT: !invariant.load
define void @fenced(ptr %in, i64 %n) "roles"="re" "proved" {
  fence acquire
  %x = load i32, ptr %in
  ret void
}

; A version that no launch can pick is left out.
; CHECK-NOT: @always(
; CHECK-LABEL: @always_fast(ptr align 16 %in,
define void @always(ptr %in, i64 %n) "roles"="re" "only-fast" {
  ret void
}

; CHECK-LABEL: @never(ptr %in,
define void @never(ptr %in, i64 %n) "roles"="re" "only-general" {
  ret void
}

; CHECK-LABEL: @unproved(ptr %in, i64 %n)
; CHECK-NEXT: load i32, ptr %in, align 4{{$}}
; CHECK-LABEL: @unproved_fast(ptr align 16 %in, i64 range(i64 0, 2147483648) %n)
; CHECK-NEXT: load {{.*}} !invariant.load
define void @unproved(ptr %in, i64 %n) "roles"="re" {
  %x = load i32, ptr %in
  ret void
}
