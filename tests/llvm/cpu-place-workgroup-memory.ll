; Workgroup globals get aligned offsets in the block's memory, with dynamic memory after them.
; RUN: %opt --passes=cpu-place-workgroup-memory --target=cpu %s | FileCheck %s

@bytes = internal addrspace(3) global [3 x i8] undef
@word = internal addrspace(3) global i64 undef, align 8
@dynamic = external addrspace(3) global [0 x i8]
@device = internal global i8 0

; CHECK: [[BASE:%.*]] = call ptr addrspace(3) @__cpu_workgroup()
; CHECK-DAG: [[BYTES:%.*]] = getelementptr {{.*}} [[BASE]], i64 0
; CHECK-DAG: [[WORD:%.*]] = getelementptr {{.*}} [[BASE]], i64 8
; CHECK-DAG: [[DYNAMIC:%.*]] = getelementptr {{.*}} [[BASE]], i64 1024
define void @kernel() {
  ; CHECK: store i8 1, ptr addrspace(3) [[BYTES]]
  store i8 1, ptr addrspace(3) @bytes
  ; CHECK: store i64 2, ptr addrspace(3) [[WORD]]
  store i64 2, ptr addrspace(3) @word
  ; CHECK: store i8 3, ptr addrspace(3) [[DYNAMIC]]
  store i8 3, ptr addrspace(3) @dynamic
  ; CHECK: store i8 4, ptr @device
  store i8 4, ptr @device
  ret void
}
