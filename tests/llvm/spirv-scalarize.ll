; Vector arithmetic and aggregate accesses become scalar, and a scalable vector is refused.
; RUN: split-file %s parts
; RUN: %opt --passes=spirv-scalarize --target=vulkan1.2 parts/fixed.ll | FileCheck %s
; RUN: not %opt --passes=spirv-scalarize --target=vulkan1.2 parts/scalable.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SCALABLE

;--- fixed.ll
define void @kernel(ptr %p) {
  ; CHECK: load <2 x i32>, ptr %p
  %v = load <2 x i32>, ptr %p
  ; CHECK-DAG: [[LOW:%.*]] = mul i32 {{.*}}, 3
  ; CHECK-DAG: [[HIGH:%.*]] = mul i32 {{.*}}, 5
  %scaled = mul <2 x i32> %v, <i32 3, i32 5>
  ; CHECK: [[SUM:%.*]] = add i32 [[LOW]], [[HIGH]]
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %scaled)
  %pair = insertvalue { i8, i32 } { i8 7, i32 0 }, i32 %sum, 1
  ; CHECK: store i8 7, ptr %p
  ; CHECK: [[SECOND:%.*]] = getelementptr i8, ptr %p, i64 4
  ; CHECK: store i32 [[SUM]], ptr [[SECOND]]
  store { i8, i32 } %pair, ptr %p
  ret void
}

;--- scalable.ll
; SCALABLE: a scalable vector is not supported on vulkan1.2
define void @kernel(ptr %p) {
  %v = load <vscale x 2 x i32>, ptr %p
  ret void
}
