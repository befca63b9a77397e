; Unpacking half of a 64-bit register, ptxas 13.0 may read the next register for the upper 16 bits.
; That shows only on a GPU, so this checks that llc emits the form and that ptxas is that release.

; REQUIRES: ptxas
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 %s -o - | FileCheck %s
; RUN: %ptxas --version | FileCheck %s --check-prefix=RELEASE

; RELEASE: V13.0.

; CHECK: mov.b64 {_, [[HALF:%r[0-9]+]]}, %rd
; CHECK: mov.b32 {%rs{{[0-9]+}}, %rs{{[0-9]+}}}, [[HALF]];
define ptx_kernel void @widen_numbers(ptr %from, ptr %to) {
  %values = load <24 x bfloat>, ptr %from, align 8
  %is_number = fcmp ord <24 x bfloat> %values, zeroinitializer
  %numbers = select <24 x i1> %is_number, <24 x bfloat> %values, <24 x bfloat> zeroinitializer
  %wide = fpext <24 x bfloat> %numbers to <24 x float>
  store <24 x float> %wide, ptr %to
  ret void
}
