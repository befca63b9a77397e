; A shuffle gets a frozen copy of a load, which the backend can then compile.
; RUN: %opt --passes=x86-freeze-shuffled-loads --target=cpu %s > frozen.ll
; RUN: FileCheck %s < frozen.ll
; RUN: llc -mcpu=x86-64-v3 frozen.ll -o /dev/null

; CHECK: [[FROZEN:%.*]] = freeze <8 x i64> %loaded
; CHECK-NEXT: shufflevector <8 x i64> [[FROZEN]], <8 x i64> poison,
define void @divide(ptr %p, <8 x i64> %divisors) noinline optnone {
  %loaded = load <8 x i64>, ptr %p
  %first = shufflevector <8 x i64> %loaded, <8 x i64> poison, <8 x i32> zeroinitializer
  %quotients = sdiv <8 x i64> %first, %divisors
  store <8 x i64> %quotients, ptr %p
  ret void
}
