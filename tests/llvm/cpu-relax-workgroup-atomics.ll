; An atomic on workgroup memory becomes a load and a store, unless a spin loop watches it.
; RUN: %opt --passes=cpu-relax-workgroup-atomics --target=cpu %s | FileCheck %s

define void @kernel(ptr addrspace(3) %shared, ptr %device) {
  ; CHECK: [[OLD:%.*]] = load i32, ptr addrspace(3) %shared, {{.*}} !gpurunner.was_atomic
  ; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], 5
  ; CHECK-NEXT: store i32 [[NEW]], ptr addrspace(3) %shared
  %old = atomicrmw add ptr addrspace(3) %shared, i32 5 monotonic
  ; Other blocks run on other cores.
  ; CHECK-NEXT: atomicrmw add ptr %device, i32 [[OLD]]
  atomicrmw add ptr %device, i32 %old monotonic
  ; CHECK-NEXT: atomicrmw xchg ptr addrspace(3) %shared
  atomicrmw xchg ptr addrspace(3) %shared, i32 1 monotonic, !gpurunner.observed !{}
  ret void
}
