; Without optimisation, the x86 backend's DAG combiner overflows the stack as it narrows this load
; for each lane's division. It should compile it, as it does with optimisation.

; RUN: sed s/optnone// %s | llc -mtriple=x86_64 -mcpu=x86-64-v3 -o /dev/null
; RUN: not --crash llc -disable-symbolication -mtriple=x86_64 -mcpu=x86-64-v3 %s -o /dev/null

define void @divide(ptr %p, <8 x i64> %divisors) noinline optnone {
  %loaded = load <8 x i64>, ptr %p
  %first = shufflevector <8 x i64> %loaded, <8 x i64> poison, <8 x i32> zeroinitializer
  %quotients = sdiv <8 x i64> %first, %divisors
  store <8 x i64> %quotients, ptr %p
  ret void
}
